import re
from datetime import timedelta

import pytest
from allauth.account.models import EmailAddress
from django.contrib.auth import get_user_model
from django.contrib.auth.models import AnonymousUser
from django.core.paginator import Paginator
from django.db import connection
from django.template import Context, RequestContext, Template, TemplateSyntaxError
from django.test import RequestFactory
from django.test.utils import CaptureQueriesContext
from django.utils.html import escape

from blockfall import clock
from blockfall.look import batches
from blockfall.models import Player
from tests.lobby.scenes import ODD_NAMES, player_with
from tests.support.matches import new_player, resigned_match
from tests.support.members import new_member

pytestmark = pytest.mark.django_db

ABOUT_A_USER = ["rating who", "challenge who", "games who"]
EVERY_TAG = "".join(f"{{% blockfall_{tag} %}}" for tag in ["calls", "top", *ABOUT_A_USER])
ROW = "{% blockfall_rating who %}{% blockfall_challenge who %}"
users = get_user_model().objects


def render(source, viewer=None, **variables):
    request = RequestFactory().get("/club/?page=2")
    request.user = viewer or AnonymousUser()
    return Template("{% load blockfall %}" + source).render(RequestContext(request, variables))


def queries(source, viewer=None, **variables):
    with CaptureQueriesContext(connection) as captured:
        html = render(source, viewer, **variables)
    return html, [query["sql"] for query in captured]


def settled(rating, **fields):
    until = clock.now() + timedelta(days=9)
    return player_with(rating=rating, ladder_key=rating, settled_until=until, **fields)


def ratings_in(html):
    return re.findall(r'class="blockfall-rating".*?>(.*?)<', html)


def test_a_rating_links_to_the_profile_only_if_that_is_public():
    known, newcomer = settled(1723.4), new_member()
    html = render("{% blockfall_rating who %}", who=known.user)
    assert ratings_in(html) == ["1723"]
    assert f'href="{known.get_absolute_url()}"' in html
    for _ in ("without a player", "with one that is not public"):
        html = render("{% blockfall_rating who %}", who=users.get(pk=newcomer.pk))
        assert ratings_in(html) == ["1500?"]
        assert "href" not in html
        Player.objects.for_user(newcomer, publish=False)


def test_showing_tags_writes_nothing():
    html, made = queries(EVERY_TAG, new_member(), who=new_member())
    assert "finished no game yet" in html
    assert "<button" in html
    assert [sql for sql in made if not sql.startswith("SELECT")] == []
    assert not Player.objects.filter(kind=Player.Kind.MEMBER).exists()


def test_a_members_only_site_shows_a_visitor_nothing(settings):
    who = settled(1600).user
    assert "1600" in render(EVERY_TAG, who=who)
    settings.BLOCKFALL = {**settings.BLOCKFALL, "MEMBERS_ONLY": True}
    assert queries(EVERY_TAG, who=who) == ("", [])
    assert Template("{% load blockfall %}" + EVERY_TAG).render(Context({"who": who})) == ""
    assert "1600" in render(EVERY_TAG, new_member(), who=who)


def test_a_visitor_is_sent_to_log_in_and_gets_no_script():
    html = render(EVERY_TAG, who=new_member())
    assert 'href="/accounts/login/?next=/club/%3Fpage%3D2"' in html
    assert "<script" not in html


@pytest.mark.parametrize("tag", ABOUT_A_USER)
def test_there_is_nothing_to_show_of_nobody_or_of_one_who_has_gone(tag):
    gone = [new_member(is_active=False), player_with(closed_at=clock.now()).user]
    for who in (None, "", AnonymousUser(), get_user_model()(), *gone):
        assert render(f"{{% blockfall_{tag} %}}", new_member(), who=who) == ""
    with pytest.raises(TemplateSyntaxError, match="takes a user, not a Player"):
        render(f"{{% blockfall_{tag} %}}", who=new_player())


def test_nobody_is_offered_a_challenge_to_themselves():
    member = new_member()
    assert render("{% blockfall_challenge who %}", member, who=member) == ""


@pytest.mark.parametrize("limit", [0, -1, 101, "many", None, 2.5])
def test_a_wrong_limit_is_named(limit):
    with pytest.raises(TemplateSyntaxError, match="limit is 1 to 100"):
        render("{% blockfall_top limit=limit %}", limit=limit)


def test_the_calls_come_once_in_each_rendering_with_a_token():
    request = RequestFactory().get("/")
    request.user = new_member()
    template = Template("{% load blockfall %}" + EVERY_TAG * 3)
    context = RequestContext(request, {"who": new_member(), "is_lobby": True, "sheets": []})
    for _ in range(2):
        html = template.render(context)
        assert html.count('id="lobby-notices"') == 1
        assert re.search(r'data-token="\w{64}"', html)


def test_the_lists_keep_their_order_and_limit_and_names_stay_text():
    players = [settled(1900 - n, name=name.replace("/", "")) for n, name in enumerate(ODD_NAMES)]
    names = [escape(player.name) for player in players]
    assert re.findall("<bdi>(.*?)</bdi>", render("{% blockfall_top limit=3 %}")) == names[:3]
    member = new_player()
    for rival in players:
        resigned_match(member, rival)
    html = render("{% blockfall_games who limit=3 %}", who=member.user)
    assert re.findall("<bdi>(.*?)</bdi>", html) == names[:0:-1]


def test_the_lists_cost_the_same_however_long():
    member, counts = new_player(), []
    for more in (1, 6):
        for _ in range(more):
            resigned_match(member, settled(1500))
            settled(1600)
        who = users.get(pk=member.user_id)
        counts.append(len(queries("{% blockfall_games who 9 %}{% blockfall_top %}", who=who)[1]))
    assert counts == [6, 6]


LOOPS = {
    "a queryset": ("who in given", lambda: users.order_by("pk")),
    "a list": ("who in given", lambda: list(users.order_by("pk"))),
    "a page": ("who in given", lambda: Paginator(users.order_by("pk"), 99).page(1)),
    "a manager": ("who in given.all|dictsort:'pk'", lambda: users),
}


@pytest.fixture
def fifty():
    """The ratings that their tags should show. Half of them have never played."""
    made = users.bulk_create(get_user_model()(username=f"m{n}") for n in range(50))
    Player.objects.bulk_create(
        Player(user=user, name=user.username, rating=1000 + n) for n, user in enumerate(made[::2])
    )
    return [shown for n in range(25) for shown in (f"{1000 + n}?", "1500?")]


def of_players(made):
    return sum('FROM "blockfall_player"' in sql for sql in made)


@pytest.mark.parametrize("kind", LOOPS)
def test_fifty_ratings_and_buttons_cost_one_query(fifty, kind, monkeypatch):
    loop, given = LOOPS[kind]
    if kind != "a manager":
        monkeypatch.setattr(batches, "_read_ahead", None)
    html, made = queries(f"{{% for {loop} %}}{ROW}{{% endfor %}}", given=given())
    assert ratings_in(html) == fifty
    assert of_players(made) == 1
    assert len(made) <= 2
    assert html.count("base.css") == 1


def test_the_users_of_a_list_of_other_rows_cost_one_query(fifty, monkeypatch):
    monkeypatch.setattr(batches, "_read_ahead", None)
    sent = [EmailAddress(user=user, email=f"{user}@example.org") for user in users.order_by("pk")]
    source = "{% for row in rows %}{% blockfall_rating row.user %}{% endfor %}"
    html, made = queries(source, rows=sent)
    assert (ratings_in(html), len(made)) == (fifty, 1)


def test_on_a_large_site_a_hidden_list_is_still_right_and_select_related_makes_it_free(
    fifty, monkeypatch
):
    monkeypatch.setattr(batches, "MOST_PLAYERS", 10)
    source = f"{{% for who in given.all %}}{ROW}{{% endfor %}}"
    assert ratings_in(render(source, given=users.order_by("pk"))) == fifty
    html, made = queries(source, given=users.order_by("pk").select_related("blockfall_player"))
    assert (ratings_in(html), len(made)) == (fifty, 1)
