import pytest

from pulib.sentences.votes import Vote, count_votes


@pytest.mark.parametrize(
    ("ballots", "roles"),
    [
        ([("x", "ab"), ("y", "a"), ("z", "bc")], "ab"),
        ([("x", "a"), ("y", ""), ("z", "")], ""),
        ([("x", "a"), ("y", "b")], ""),  # A tie is no majority.
        ([("x", "a"), ("x", "a"), ("y", "b"), ("z", "b")], "b"),  # Nobody votes twice.
        ([("x", "a"), ("x", "b")], "ab"),
    ],
)
def test_a_role_needs_a_majority(ballots, roles):
    (sentence,) = count_votes(Vote("d", 0, "text", who, list(given)) for who, given in ballots)
    assert sentence.roles == set(roles)


def test_the_same_sentence_in_two_documents_is_counted_apart():
    votes = [Vote("d", 0, "text", "x", ["a"]), Vote("e", 0, "text", "y", [])]
    assert [each.roles for each in count_votes(votes)] == [{"a"}, set()]
