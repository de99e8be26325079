import pytest
from django.contrib.auth.models import Permission

from blockfall import tasks
from blockfall.engine import analysis
from blockfall.engine.analysis import Position
from blockfall.models import AuditEntry, Report, Run
from blockfall.record.runs import run_event_json
from blockfall.rules.drills import RunState
from blockfall.rules.events import Hold, Place
from blockfall.rules.seed import Seed
from tests.runs.test_tables import table
from tests.support.members import new_member
from tests.support.runs import DAY_MS, SEED

RUNS = "/admin/blockfall/run/"


@pytest.fixture
def staff(client, frozen):
    client.force_login(new_member(is_staff=True, is_superuser=True))
    return client


def test_a_strike_is_audited_and_undone_and_the_tables_follow(ada, bo, staff, frozen):
    ada.run(40_000), bo.run(30_000)
    run = ada.run(20_000)
    for _ in range(2):
        staff.post(f"{RUNS}strike/?id={run.pk}", {"reason": "A program"})
    assert table() == table("week") == [("Bo", 30), ("Ada", 40)]
    assert "was struck from the tables" in ada.get("/inbox/").text
    assert "Staff struck this run" in bo.get(run.get_absolute_url()).text
    frozen.advance(2 * DAY_MS)
    tasks.screen()
    assert "A program" in staff.get(f"{RUNS}{run.pk}/change/").text
    staff.post(f"{RUNS}unstrike/?id={run.pk}", {"reason": "A person after all"})
    assert table() == table("week") == [("Ada", 20), ("Bo", 30)]
    entries = AuditEntry.objects.order_by("pk").values_list("action", "run", "player")
    assert list(entries) == [(act, run.pk, ada.player.pk) for act in ("strike", "unstrike")]


def test_striking_takes_its_permission_and_the_admin_hides_the_days_seed(ada, client):
    run, user = ada.run(20_000, "daily"), new_member(is_staff=True)
    user.user_permissions.add(Permission.objects.get(codename="view_run"))
    client.force_login(user)
    assert client.post(f"{RUNS}strike/?id={run.pk}", {"reason": "Why not"}).status_code == 403
    for path in (RUNS, f"{RUNS}{run.pk}/change/"):
        page = client.get(path)
        assert ("0:20.00" in page.text, SEED in page.text) == (True, False)
    assert client.get(RUNS, {"seed__startswith": "5"}).status_code == 400


def test_an_inhuman_pace_is_one_case_whose_runs_are_kept(ada, bo, staff, frozen):
    quick = [ada.run(1000), ada.run(1500)]
    bo.run(60_000), bo.run(500, "race", rival=quick[0])
    tasks.screen()
    frozen.advance(40 * DAY_MS)
    tasks.screen()
    flag = Report.objects.get()
    assert (flag.kind, flag.suspect) == ("run_pace", ada.player)
    assert [each["run"] for each in flag.evidence] == [run.pk for run in quick]
    assert set(quick) <= set(Run.objects.all())
    staff.force_login(new_member(is_staff=True, is_superuser=True))
    assert "pieces a second" in staff.get("/admin/blockfall/report/").text
    page = staff.get(f"/admin/blockfall/report/{flag.pk}/change/")
    staff.post(page.context["strike_all"], {"reason": "Too quick"})
    staff.post(f"/admin/blockfall/report/close/?id={flag.pk}", {"reason": "Struck"})
    assert (table(), Report.objects.waiting().count()) == ([("Bo", 60)], 0)


def engines_log(seed, gaps):
    state, events = RunState.new("sprint", Seed(seed)), []
    while state.rows_left:
        player, t = state.player, state.t + gaps[state.player.pieces % len(gaps)]
        coming = tuple(player.preview(state.seed)[:5])
        move = analysis.hint(Position(player.stack, player.piece, coming, player.hold))
        for event in [Hold(t, 0)] * move.hold + [Place(t, 0, move.piece, move.pose, 3, 0)]:
            state = state.apply(event)
            events.append(run_event_json(event))
    return events


@pytest.mark.slow
def test_steady_runs_with_the_engines_moves_are_flagged_and_uneven_ones_are_not(
    ada, bo, staff, frozen
):
    for runner, gaps in ((ada, [400]), (bo, [200, 300, 1100])):
        for _ in range(3):
            runner.begin(drill="sprint")
            events = engines_log(runner.seed, gaps)
            frozen.advance(events[-1]["t"])
            assert runner.finish(events).status_code == 200
    tasks.screen()
    flag = Report.objects.get()
    assert (flag.kind, flag.suspect, len(flag.evidence)) == ("run_engine", ada.player, 3)
    assert "Unevenness" in staff.get(f"/admin/blockfall/report/{flag.pk}/change/").text
    assert "Accuracy" in staff.get("/admin/blockfall/report/").text


def test_many_steady_runs_are_screened_in_short_turns_and_none_is_missed(ada, frozen):
    """Deliveries wait for the same worker, and expire."""
    runs = [ada.run(1000).pk for _ in range(7)]
    for screened in (runs[:5], runs):
        tasks.screen()
        assert [each["run"] for each in Report.objects.get(kind="run_pace").evidence] == screened
