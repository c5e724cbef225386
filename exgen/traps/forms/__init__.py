"""The table of forms. Each is a subclass of `Form`, which lists what a form must do."""

from exgen.scheme import FormName
from exgen.traps.forms.choice import SingleChoice
from exgen.traps.forms.claims import SelectAll, TrueFalse
from exgen.traps.forms.form import Form
from exgen.traps.forms.open import Open
from exgen.traps.forms.working import FillTheGaps, FindTheError

OPEN = Open()
# `pose_together` runs in this order. Find-the-error comes last, since it must hide what the gaps ask for.
FORMS: dict[FormName, Form] = {
    form.name: form
    for form in (OPEN, SingleChoice(), TrueFalse(), SelectAll(), FillTheGaps(), FindTheError())
}
