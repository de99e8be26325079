"""Keeps the import paths of earlier releases working. The project itself uses none of them."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec
from pkgutil import resolve_name
from types import ModuleType

# Each old module with where its names are now, all under `blockfall`. A package that moved takes
# its modules along, and one with no home only held others.
HOMES: dict[str, list[str]] = {
    "consumers": [],
    "consumers.game": ["live.consumer"],
    "consumers.guarded": ["live.guarded"],
    "consumers.handshake": ["live.handshake"],
    "consumers.limits": ["live.limits"],
    "consumers.lobby": ["lobby.consumer"],
    "live.lobby": ["lobby.rounds"],
    "management.computer": ["computer.process"],
    "queries": [],
    "queries.archive": ["matches.archive"],
    "queries.figures": ["players.figures"],
    "queries.games": ["matches.lists"],
    "queries.history": ["ladder.history"],
    "queries.ladder": ["ladder.ranking"],
    "queries.lobby": ["lobby.lists"],
    "queries.names": ["players.names"],
    "queries.paging": ["paging"],
    "services": [],
    "services.access": ["live.access"],
    "services.blocks": ["lobby.blocks"],
    "services.closing": ["players.closing"],
    "services.computer": ["computer.seating"],
    "services.controls": ["controls.storage"],
    "services.finishing": ["matches.finishing"],
    "services.interventions": ["matches.interventions"],
    "services.invites": ["lobby.invites"],
    "services.log": ["matches.log"],
    "services.matches": ["matches.making"],
    "services.moderation": ["staff.moderation"],
    "services.no_shows": ["lobby.no_shows"],
    "services.offers": ["lobby.offers"],
    "services.pairing": ["lobby.pairing"],
    "services.ratings": ["ladder.ratings"],
    "services.rebuild": ["ladder.rebuild"],
    "services.records": ["matches.records"],
    "services.rematches": ["lobby.rematches"],
    "services.reports": ["staff.reports"],
    "services.screening": ["staff.screening"],
    "services.seats": ["matches.seats"],
    "services.survey": ["lobby.survey", "lobby.upkeep"],
    "services.sweeping": ["matches.sweeping"],
    "services.tokens": ["live.tokens", "staff.bots"],
    "services.uptime": ["matches.uptime"],
    "services.verification": ["matches.verification"],
    "views": [],
    "views.account": ["players.account_views", "api.archive"],
    "views.api": ["api"],
    "views.blocks": ["lobby.block_views"],
    "views.check": ["learn.check_views"],
    "views.computer": ["computer.views"],
    "views.controls": ["controls.views"],
    "views.games": ["matches.views"],
    "views.inlining": ["solo.inlining"],
    "views.lobby": ["lobby.views"],
    "views.metrics": ["monitoring.views"],
    "views.players": ["players.views", "ladder.views"],
    "views.rating_chart": ["ladder.chart"],
    "views.reports": ["staff.views"],
    "views.rule_pictures": ["learn.pictures"],
    "views.rules": ["learn.views"],
    "views.sockets": ["matches.sockets"],
    "views.solo": ["solo.views"],
    "views.streaming": ["api.streaming"],
}
# Functions and classes that a module imported in a release, and so let others import from it.
# Each is under the module's name of today, with its own.
ONCE_IMPORTED: dict[str, list[str]] = {
    "admin.reports": ["models:AuditEntry"],
    "controls.views": ["controls.storage:Controls"],
    "ladder.rebuild.staging": ["ladder.rebuild.comparing:Standing"],
    "live.guarded": ["live.database:query"],
    "live.handshake": ["conf:config"],
    "lobby.consumer": ["live.database:query"],
    "lobby.lists": ["models:Seat"],
    "lobby.offers": ["matches.making:check_can_play", "models:Block"],
    "lobby.pairing": ["models:Block"],
    "lobby.rematches": ["models:Offer"],
    "lobby.rounds": ["live.database:query"],
    "lobby.survey": ["models:Seat"],
    "management.commands.rebuild_ratings": [
        "ladder.ratings:Change",
        "ladder.rebuild.comparing:Standing",
    ],
    "matches.verification": ["ladder.ratings:score_of"],
    "players.account_views": ["players.closing:close_account"],
    "staff.screening": ["models:LogEntry", "models.log_entry:Kind"],
    "templatetags.blockfall_computer": ["models:Player"],
}
_PREFIX = "blockfall."


def install() -> None:
    # Ahead of Python's own finder, which would load a moved package's modules a second time.
    sys.meta_path.insert(0, _Finder())


class _Finder(MetaPathFinder):
    """Imports nothing until it is asked, since a settings module may import the package."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not name.startswith(_PREFIX):
            return None
        if (homes := _homes_of(name.removeprefix(_PREFIX))) is not None:
            return ModuleSpec(name, _Alias(homes), is_package=not homes)
        spec = name.removeprefix(_PREFIX) in ONCE_IMPORTED and PathFinder.find_spec(name, path)
        if spec and spec.origin and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _LoaderWithOldNames(name, spec.origin)
        return spec or None


def _homes_of(old: str) -> list[str] | None:
    if old in HOMES:
        return [_PREFIX + home for home in HOMES[old]]
    package, _, module = old.rpartition(".")
    moved = [f"{_PREFIX}{home}.{module}" for home in HOMES.get(package, ())]
    return moved if moved and find_spec(moved[0]) else None


class _LoaderWithOldNames(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = self._old_name
        super().exec_module(module)

    def _old_name(self, name: str) -> object:
        for home in ONCE_IMPORTED[self.name.removeprefix(_PREFIX)]:
            if home.endswith(f":{name}"):
                return resolve_name(_PREFIX + home)
        raise AttributeError(f"module {self.name!r} has no attribute {name!r}")


class _Alias(Loader):
    def __init__(self, homes: list[str]) -> None:
        self._homes = homes

    def exec_module(self, module: ModuleType) -> None:
        homes = [import_module(home) for home in self._homes]
        # An import gives whatever `sys.modules` holds afterwards, so no module is loaded twice.
        if len(homes) == 1:
            sys.modules[module.__name__] = homes[0]
        elif homes:
            sys.modules[module.__name__] = _SplitModule(module, homes)


class _SplitModule(ModuleType):
    """The names of several modules. Setting one, as a test's patch does, sets it in them too."""

    _homes: list[ModuleType]

    def __init__(self, blank: ModuleType, homes: list[ModuleType]) -> None:
        for source in [*reversed(homes), blank]:
            vars(self).update(vars(source))
        vars(self)["_homes"] = homes

    def __setattr__(self, name: str, value: object) -> None:
        for home in self._homes:
            if hasattr(home, name) and not name.startswith("__"):
                setattr(home, name, value)
        super().__setattr__(name, value)
