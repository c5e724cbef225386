"""The attention questions against PyTorch's own attention."""

from tests.oracles.libraries import Oracles, library

torch = library("torch")
attend = torch.nn.functional.scaled_dot_product_attention
oracles = Oracles()


def head(queries, keys, values):
    """Scores, weights and outputs. Attending to the identity matrix brings out the weights."""
    scores = torch.einsum("id,jd->ij", queries, keys) / keys.shape[1] ** 0.5
    return [scores, attend(queries, keys, torch.eye(len(keys)).double()), attend(queries, keys, values)]


@oracles.of("attention-one-query")
def one_query(case):
    keys, values = (torch.stack(case.tensors(names)) for names in ("k_1 k_2", "v_1 v_2"))
    return [result[0] for result in head(case.tensor("q")[None], keys, values)]


@oracles.of("self-attention")
def self_attention(case):
    return head(*case.tensors("Q K V"))


@oracles.of("masked-attention")
def masked(case):
    """With one dimension and queries of 1, the keys are the scores."""
    scores, values = case.tensors("s v")
    token = int(case["t"]) - 1

    def row(of):
        return attend(torch.ones(3, 1).double(), scores[:, None], of, is_causal=True)[token]

    return [row(torch.eye(3).double()), row(values[:, None]).squeeze()]


@oracles.of("attention-sizes")
def sizes(case):
    tokens, width, heads = map(int, case.arrays("n D H"))
    layer = torch.nn.MultiheadAttention(width, heads, bias=False, device="meta")
    x = torch.ones(tokens, width, device="meta")
    weights = layer(x, x, x, average_attn_weights=False)[1]
    return [sum(parameter.numel() for parameter in layer.parameters()), weights.numel()]


test_answers = oracles.test()
