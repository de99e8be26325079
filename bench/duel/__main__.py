"""python -m bench.duel [NAME]

With no name, measures the targets. The last line is JSON. docs/benchmarks.md has the method.
"""

import argparse
import json
import resource

from bench.cluster import cluster

EXTRAS = (
    "processes",
    "embedded",
    "watchers",
    "bursts",
    "drops",
    "flood",
    "sweep",
    "sweep_with_history",
)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", nargs="?", choices=EXTRAS)
    parser.add_argument("--seconds", type=int, default=20, choices=range(1, 41), metavar="1-40")
    options = parser.parse_args()
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 8192), most_files))

    is_embedded = options.name == "embedded"
    print("Starting the site", flush=True)
    with cluster("bench.duel.settings", embedded=is_embedded) as site:
        from bench.duel import extras, load, targets

        bench = load.Bench(site.deployment)
        if not is_embedded and "sweep" not in (options.name or ""):
            site.deployment.worker()
            site.deployment.beat()
        if options.name:
            web = bench.start_web(*([] if is_embedded else ["--web-only"]))
            figures = getattr(extras, options.name)(bench, web)
        else:
            figures = targets.measure_targets(bench, options.seconds)
    print(json.dumps(figures))


main()
