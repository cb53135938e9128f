"""From the packet to a settled disagreement. Every label here is invented."""

import json
import random

import jsonschema
import pytest

import making
from evalcore import Ledger, Stamp
from evalcore.checks.assessment import Assessment
from evalcore.errors import EvalcoreError, InputError, ReasonNeededError, RefusedError
from evalcore.history.merge import merge
from evalcore.scoring import labels, packet, queue
from evalcore.scoring.replies import read_replies
from evalcore.scoring.sample import sample_of
from evalcore.writers.formats import json_bytes
from making import STAMP, codes, figures, trial

FIRST, SECOND = (Stamp(f"reviewer {n}", f"2027-01-03T1{n}:00:00+08:00") for n in (1, 2))


def unjudged(count=12, **plan):
    episodes = [trial(f"e{n}", outcome=None) for n in range(count)]
    return making.locked(episodes, plan=plan)


def code(ledger, name):
    return packet.item_code(ledger.record, ledger.episode(name))


def reply(ledger, name, outcome="SUCCESS", confidence=0.9, **more):
    return {"item": code(ledger, name), "outcome": outcome, "confidence": confidence, **more}


def load(ledger, replies, model="model 1"):
    data = replies if isinstance(replies, bytes) else json.dumps(replies).encode()
    found = read_replies(Assessment(ledger.record), data, model, STAMP)
    if found.edits:
        ledger.commit(found.edits, STAMP, kind="LABEL", why="Scored by a model")
    return found


def modelled(count=12, **plan):
    ledger = unjudged(count, **plan)
    load(ledger, [reply(ledger, episode.id) for episode in ledger.record.episodes])
    return ledger


def waiting(ledger, stamp=FIRST, **options):
    return queue.queue_of(Assessment(ledger.record), stamp.by, **options)


def test_the_packet_is_the_same_whatever_the_policies_verdicts_order_and_file_names():
    def made(policy, outcome, order):
        episodes = [
            trial(f"e{n}", policyId=policy, outcome=outcome, notes=outcome, durationS=len(outcome))
            | {"evidence": [{"uri": f"{policy}/{outcome}-{n}.MP4", "kind": "video"}]}
            for n in order
        ]
        record = making.record(episodes, policies=[{"id": policy, "model": policy}])
        return json_bytes(packet.packet_of(Assessment(record)))

    one = made("alpha", "SUCCESS", range(8))
    assert one == made("beta", "TIMEOUT", range(7, -1, -1))
    item = json.loads(one)["items"][0]
    assert item["successDefinition"] == "The cube rests in the bowl for 2 s"
    assert item["evidence"][0]["file"] == f"{item['item']}-1.mp4"


def test_the_packet_leaves_out_logs_and_entries_that_are_no_attempts():
    evidence = [{"uri": "log.json"}, {"uri": "a.csv", "sha256": "ab"}, {"uri": "a.step-400"}]
    episodes = [trial("e1", evidence=evidence), trial("e2", practice=True)]
    record = making.record(episodes, sources=[{"id": "s", "sha256": "ab"}])
    (item,) = packet.packet_of(Assessment(record))["items"]
    assert [file["file"] for file in item["evidence"]] == [f"{item['item']}-1"]


def test_the_reply_schema_agrees_with_the_import():
    ledger = unjudged(failureModes=["cable snag"])
    schema = jsonschema.Draft202012Validator(
        packet.packet_of(Assessment(ledger.record))["replySchema"]
    )
    stages = [{"label": "grasp", "startS": 0, "endS": 2.5, "outcome": "SUCCESS"}]
    good = reply(ledger, "e0", "FAILURE", failureMode="cable snag", subtasks=stages)
    bad = [good | change for change in ({"failureMode": "x"}, {"confidence": 2}, {"verdict": 1})]
    assert [schema.is_valid(one) for one in (good, *bad)] == [True, False, False, False]
    found = load(ledger, [*bad, good])
    assert (found.added, len(found.problems)) == (1, 3)
    episode = ledger.episode("e0")
    assert (episode.failureMode, episode.subtasksDone) == ("cable snag", 1)
    assert (episode.labels[0].by, episode.labels[0].confidence) == ("model 1", 0.9)


def test_bad_replies_are_reported_one_by_one_and_the_rest_are_taken():
    ledger = unjudged()
    lines = [
        "I think it worked.",
        json.dumps(reply(ledger, "e0", "operator assist")),
        "",
        json.dumps(reply(ledger, "e1", "SUCESS")),
        json.dumps(reply(ledger, "e2") | {"item": "e2"}),
        json.dumps(reply(ledger, "e0", "FAILURE")),
    ]
    found = load(ledger, "\r\n".join(lines).encode("utf-16"))
    assert [problem.split(":")[0] for problem in found.problems] == [f"Line {n}" for n in "1456"]
    assert "Did you mean SUCCESS?" in found.problems[1]
    assert ledger.episode("e0").outcome == "OPERATOR_ASSIST"


@pytest.mark.parametrize(("indent", "end"), [(None, "\r"), (1, "\r\n")])
def test_replies_may_come_in_a_markdown_fence(indent, end):
    ledger = unjudged()
    replies = [reply(ledger, "e0"), reply(ledger, "e1")]
    lines = [json.dumps(replies, indent=indent)] if indent else map(json.dumps, replies)
    found = load(ledger, end.join(["```json", *lines, "```"]).encode())
    assert (found.added, found.problems) == (2, [])


def test_importing_twice_adds_nothing_and_a_new_model_replaces_the_verdict():
    ledger = unjudged()
    replies = [reply(ledger, "e0", "FAILURE", failureMode="grasp slip")]
    load(ledger, replies)
    assert (load(ledger, {"replies": replies}).known, len(ledger.episode("e0").labels)) == (1, 1)
    load(ledger, [reply(ledger, "e0")], "model 2")
    episode = ledger.episode("e0")
    assert (episode.outcome, episode.failureMode, len(episode.labels)) == ("SUCCESS", None, 2)


@pytest.mark.parametrize("source", [None, "HUMAN", "PROGRAM"])
def test_a_model_never_replaces_another_verdict_but_sends_it_to_the_audit(source):
    episodes = [trial(f"e{n}", verdictSource=source) for n in range(5)]
    ledger = making.locked(episodes, plan={"audit": {"sampleSize": 1}})
    load(ledger, [reply(ledger, e.id, "FAILURE") for e in ledger.record.episodes])
    assert figures(ledger.record)["success"].count == 5
    assert sorted(item.selection for item in waiting(ledger)) == ["DISPUTED"] * 4 + ["RANDOM"]


def test_a_verdict_that_a_person_typed_over_a_models_is_kept():
    ledger = modelled()
    ledger.commit({("episodes", "e0", "outcome"): "FAILURE"}, STAMP, why="Seen again")
    load(ledger, [reply(ledger, "e0")], "model 2")
    assert ledger.episode("e0").outcome == "FAILURE"


def test_the_queue_holds_the_sample_and_every_unsure_label():
    ledger = unjudged(40, audit={"sampleSize": 5, "doubleScored": 2, "confidenceFloor": 0.7})
    load(ledger, [reply(ledger, f"e{n}", confidence=0.69 if n < 10 else 0.7) for n in range(40)])
    items = waiting(ledger)
    drawn = {item.episode_id for item in items if item.selection == "RANDOM"}
    assert len(drawn) == 5
    assert {item.episode_id for item in items} == drawn | {f"e{n}" for n in range(10)}
    twice = {item.episode_id for item in waiting(ledger, SECOND, second=True)}
    assert len(twice) == 2
    assert twice < drawn


def test_the_sample_follows_the_seed_and_not_the_order_and_grows_with_the_run():
    def drawn(order, seed):
        record = making.record([trial(f"e{n}") for n in order], plan={"seed": seed})
        return {record.episodes[at].id for at in sample_of(Assessment(record)).once}

    assert drawn(range(99), 1) == drawn(range(98, -1, -1), 1) != drawn(range(99), 2)
    ledger = making.locked(plan={"seed": 1})
    live = Assessment(ledger.record)
    ledger.listeners.append(lambda _entry, touched: live.update(ledger.record, touched))
    for n in range(99):
        ledger.add(making.record([trial(f"e{n}")]).episodes[0], STAMP)
        sample = sample_of(live).once
    assert {f"e{at}" for at in sample} == drawn(range(99), 1)


def test_a_person_takes_over_a_models_verdict_and_the_earlier_label_stays():
    ledger = modelled(minKappa=0.6, audit={"sampleSize": 3})
    item = waiting(ledger)[0]
    queue.score(ledger, item, {"outcome": "FAILURE", "failureMode": "IDLE_LOOP"}, FIRST)
    episode = ledger.episode(item.episode_id)
    assert (episode.outcome, episode.verdictSource) == ("FAILURE", "HUMAN")
    assert [(label.source, label.outcome) for label in episode.labels] == [
        ("MODEL", "SUCCESS"),
        ("HUMAN", "FAILURE"),
    ]
    assert figures(ledger.record)["success"].modelVerdicts == 11
    assert item not in waiting(ledger)
    load(ledger, [reply(ledger, item.episode_id)], "model 2")
    assert ledger.episode(item.episode_id).outcome == "FAILURE"


def test_an_imported_model_verdict_stays_as_a_label_when_a_person_overrules_it():
    ledger = Ledger(making.record([trial("e0", verdictSource="MODEL")]))
    queue.score(ledger, waiting(ledger)[0], {"outcome": "FAILURE"}, FIRST)
    assert [label.outcome for label in ledger.episode("e0").labels] == ["SUCCESS", "FAILURE"]


def test_another_episode_stands_in_for_one_that_cannot_be_scored():
    ledger = modelled(minKappa=0.6, audit={"sampleSize": 2})
    queue.score(ledger, waiting(ledger)[0], {"outcome": "NOT_RECORDED"}, FIRST)
    assert len(waiting(ledger)) == 2
    for item in waiting(ledger):
        assert figures(ledger.record)["success"].withheld
        queue.score(ledger, item, {"outcome": "SUCCESS"}, FIRST)
    assert figures(ledger.record)["success"].value == 1


def test_the_sample_holds_enough_episodes_that_the_model_rated():
    ledger = unjudged(30, minKappa=0.6, audit={"sampleSize": 4})
    load(ledger, [reply(ledger, f"e{n}") for n in range(6)])
    for item in waiting(ledger):
        queue.score(ledger, item, {"outcome": "SUCCESS"}, FIRST)
    assert figures(ledger.record)["success"].withheld is None


def test_a_label_needs_a_name_and_one_person_is_never_two():
    ledger = modelled(audit={"sampleSize": 1, "doubleScored": 1})
    (item,) = waiting(ledger)
    with pytest.raises(RefusedError, match="name"):
        queue.score(ledger, item, {"outcome": "SUCCESS"}, Stamp(" ", None))
    queue.score(ledger, item, {"outcome": "SUCCESS"}, FIRST)
    assert not waiting(ledger, Stamp("Reviewer  1", None), second=True)
    assert waiting(ledger, SECOND, second=True)


@pytest.mark.parametrize("second", [True, False])
def test_two_laptops_merge_into_a_disagreement_that_stays_open_until_settled(second):
    one = modelled(audit={"sampleSize": 1, "doubleScored": 1})
    other = Ledger(one.record)
    (item,) = waiting(one)
    queue.score(one, item, {"outcome": "FAILURE"}, FIRST)
    queue.score(other, waiting(other, SECOND, second=second)[0], {"outcome": "TIMEOUT"}, SECOND)
    joined = Ledger(merge([one.record, other.record]))
    assert "VERDICT_DISPUTED" in codes(joined.record)
    assert ("MERGE_CONFLICT" in codes(joined.record)) is not second
    with pytest.raises(ReasonNeededError):
        labels.settle(joined, item.episode_id, "TIMEOUT", " ", STAMP)
    labels.settle(joined, item.episode_id, "TIMEOUT", "Still moving at 60 s", STAMP)
    episode = joined.episode(item.episode_id)
    assert (episode.outcome, len(episode.labels)) == ("TIMEOUT", 4)
    assert not {"VERDICT_DISPUTED", "MERGE_CONFLICT"} & codes(joined.record)
    load(joined, [reply(joined, episode.id)], "model 2")
    assert "VERDICT_DISPUTED" not in codes(joined.record)
    joined.commit({("episodes", episode.id, "outcome"): "SUCCESS"}, STAMP, why="Changed my mind")
    assert "VERDICT_DISPUTED" in codes(joined.record)


def test_an_audit_disputes_an_operators_verdict_without_changing_it():
    ledger = making.locked([trial("e0")])
    queue.score(ledger, waiting(ledger)[0], {"outcome": "FAILURE"}, FIRST)
    assert ledger.episode("e0").outcome == "SUCCESS"
    assert queue.disagreements(Assessment(ledger.record)) == [0]


def test_subtask_ends_must_be_in_order():
    with pytest.raises(InputError, match="in order"):
        queue.finished_subtasks(["grasp", "lift"], [3, 2])


def test_damaged_replies_give_labels_or_a_message():
    ledger, dice = unjudged(3), random.Random(6)
    assessment = Assessment(ledger.record)
    replies = [
        reply(ledger, f"e{n}", subtasks=[{"label": "a", "outcome": "SUCCESS"}]) for n in "012"
    ]
    read = refused = 0
    for whole in (json.dumps(replies), "\n".join(map(json.dumps, replies))) * 150:
        data = bytearray(whole.encode())
        at = dice.randrange(len(data))
        data[at : at + dice.randrange(4)] = dice.choice([b"", b"null", b"[", b'"', b"1e999", b"\n"])
        try:
            found = read_replies(assessment, bytes(data), "model 1", STAMP)
        except EvalcoreError:
            refused += 1
        else:
            assert found.added == 3 or found.problems
            read += 1
    assert read > 100
    assert refused > 50


def test_after_a_failed_audit_people_can_replace_every_verdict_of_the_models():
    ledger = modelled(minKappa=0.6, audit={"sampleSize": 4})
    for item in waiting(ledger):
        queue.score(ledger, item, {"outcome": "FAILURE"}, FIRST)
    assert (waiting(ledger), queue.untrusted(Assessment(ledger.record))) == ([], 8)
    for item in waiting(ledger, every=True):
        assert item.selection == "DISPUTED"
        queue.score(ledger, item, {"outcome": "SUCCESS"}, FIRST)
    assert figures(ledger.record)["success"].value == 8 / 12


def test_a_disputed_episode_that_enters_the_sample_goes_to_another_reviewer():
    ledger = modelled(minKappa=0.6, audit={"sampleSize": 4})
    for item in [item for item in waiting(ledger, every=True) if item.selection == "DISPUTED"]:
        queue.score(ledger, item, {"outcome": "SUCCESS"}, FIRST)
    ledger.commit({("plan", "audit", "sampleSize"): 12}, STAMP, why="A larger sample")
    assert (len(waiting(ledger)), len(waiting(ledger, SECOND))) == (4, 12)
