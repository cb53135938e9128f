"""Logs written afresh by the tools themselves."""

from evalcore import load
from importing import counts


def test_a_log_that_inspect_robots_writes(tmp_path):
    import inspect_robots as tool
    from inspect_robots.mock import CubePickEmbodiment, ScriptedPolicy

    class Flaky(ScriptedPolicy):
        trials = 0

        def reset(self, scene):
            super().reset(scene)
            self.trials += 1

        def act(self, observation):
            if self.trials % 3 == 0:
                raise ConnectionError("the model server went away")
            return super().act(observation)

    scenes = [tool.Scene(id=f"scene-{n}", instruction="reach the cube") for n in range(2)]
    task = tool.Task(
        name="reach", scenes=scenes, scorer=tool.success_at_end(), max_steps=60, epochs=3
    )
    (written,) = tool.eval(task, Flaky(), CubePickEmbodiment(), log_dir=str(tmp_path))
    (path,) = tmp_path.glob("*.json")
    assert written.results.metrics["success_at_end"] == 1
    assert counts(load(path)) == (6, 4, 0, 2)


def test_a_recording_and_its_export_that_vla_eval_writes(tmp_path):
    from vla_eval.recording import RecordingStore
    from vla_eval.results.export import export_db

    database = tmp_path / "recording-run.sqlite"
    store = RecordingStore(database)
    metadata = {
        "benchmark": "Bench",
        "config": {"episodes_per_task": 4},
        "metric_keys": {"success": "mean"},
    }
    store.upsert_eval_metadata("run", "Bench", metadata)
    for number, status in enumerate(("success", "fail", "error")):
        store.upsert_episode_result(
            sid="session",
            eid=f"episode-{number}",
            eval_id="run",
            task_name="pick",
            episode_id=number,
            status=status,
            metrics={"success": status == "success"},
            steps=5,
            elapsed_sec=0.5,
            context={"task_idx": 0},
            jsonl_path="",
            failure_reason="timeout" if status == "error" else None,
            failure_detail=None,
        )
    store.set_shard_complete("run", 0, 1, complete=False)
    store.close()
    export_db(database, tmp_path)
    (exported,) = tmp_path.glob("*.json")
    for record in (load(database), load(exported)):
        assert counts(record) == (3, 1, 0, 1)
        assert record.sources[0].unfinished
