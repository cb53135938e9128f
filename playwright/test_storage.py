"""What web/js/storage.js promises. Python is kept from starting, so only the test writes."""

import pytest

SET_UP = """
delete globalThis.WebAssembly;
window.meta = (id, title = "") => JSON.stringify({ id, title });
window.failure = (promise) => promise.then(() => "none", (error) => error.name);
"""


@pytest.fixture
def page(open_app):
    return open_app(init_script=SET_UP, wait=False)


def run(page, body):
    return page.evaluate(f"async () => {{ const {{ storage }} = browser; {body} }}")


def test_rows_come_back_in_numeric_order_after_a_reload(page):
    run(page, "for (const n of [10, 2, 1]) await storage.append('a', n, `${n}`, meta('a', n))")
    run(page, "await storage.append('ab', 0, 'other', meta('ab'))")
    page.reload()
    assert run(page, "return storage.rows('a')") == "1\n2\n10"
    assert run(page, "return (await storage.drafts())[0]") == '{"id":"a","title":1}'


def test_a_row_is_never_overwritten_and_its_meta_is_refused_with_it(page):
    run(page, "await storage.append('a', 0, 'first', meta('a', 'kept'))")
    again = "return failure(storage.append('a', 0, 'second', meta('a', 'lost')))"
    assert run(page, again) == "ConstraintError"
    assert run(page, "return [await storage.rows('a'), ...await storage.drafts()]") == [
        "first",
        '{"id":"a","title":"kept"}',
    ]


def test_a_write_that_fails_halfway_leaves_nothing(page):
    assert run(page, "return failure(storage.append('a', 0, 'row', () => {}))") == "DataCloneError"
    assert run(page, "return storage.rows('a')") == ""


def test_a_full_disk_is_a_rejection(page):
    session = page.context.new_cdp_session(page)
    session.send("Storage.overrideQuotaForOrigin", {"origin": "file://", "quotaSize": 1})
    write = "return failure(storage.putSetting('big', new Uint8Array(5e6)))"
    assert run(page, write) == "QuotaExceededError"


def test_writes_are_strictly_durable(page):
    watch = """
        const put = IDBObjectStore.prototype.put, seen = [];
        IDBObjectStore.prototype.put = function (...values) {
            seen.push(this.transaction.durability);
            return put.apply(this, values);
        };
        await storage.append("a", 0, "row", meta("a"));
        await storage.putMeta("a", meta("a"));
        await storage.putSetting("key", 1);
        return seen;"""
    assert run(page, watch) == ["strict"] * 3


def test_remove_takes_one_draft_and_erase_takes_everything(page):
    state = """return [(await storage.drafts()).length, await storage.rows("a"),
        await storage.rows("b"), await storage.setting("keys")]"""
    run(page, "for (const id of 'ab') await storage.append(id, 0, 'row', meta(id))")
    run(page, "await storage.putSetting('keys', { start: 'Space' }); await storage.remove('a')")
    assert run(page, state) == [1, "", "row", {"start": "Space"}]
    run(page, "await storage.erase()")
    assert run(page, state) == [0, "", "", None]
