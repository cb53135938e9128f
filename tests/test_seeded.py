from collections import Counter

from evalcore.seeded import draw, sample, shuffled


def test_a_draw_is_the_documented_hash():
    # printf '7\nblocks\na' | sha256sum
    assert draw(7, "blocks", "a").hex().startswith("8b28906a91324b47")


def test_every_order_is_about_as_likely():
    orders = Counter("".join(shuffled("abc", seed, "test")) for seed in range(6000))
    assert len(orders) == 6
    assert all(900 < times < 1100 for times in orders.values())


def test_a_new_item_leaves_the_others_in_order():
    more = shuffled(range(51), 3, "test")
    more.remove(50)
    assert more == shuffled(range(50), 3, "test")


def test_purposes_are_independent():
    assert shuffled(range(20), 3, "one") != shuffled(range(20), 3, "other")


def test_a_larger_sample_begins_with_the_smaller():
    assert sample(range(50), 20, 3, "test")[:5] == sample(range(50), 5, 3, "test")
    assert sorted(sample(range(3), 5, 3, "test")) == [0, 1, 2]
