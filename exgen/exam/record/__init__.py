"""The record of an exam: who has which slot and codes, and what each paper asked."""
