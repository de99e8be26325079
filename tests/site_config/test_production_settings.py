from tests.support.deployment import AS_SHIPPED, Deployment


def check(folder, **variables):
    deployment = Deployment(folder, **AS_SHIPPED | variables)
    return deployment.manage("check", "--deploy", "--fail-level", "DEBUG", check=False)


def test_djangos_deployment_checks_are_clean(tmp_path):
    done = check(
        tmp_path,
        BLOCKFALL_URL="https://blocks.example.org",
        BLOCKFALL_PROXY_COUNT=1,
        DATABASE_URL="postgres://blockfall@127.0.0.1:1/blockfall",
        EMAIL_URL="smtp+tls://user:password@127.0.0.1:1",
        REDIS_URL="redis://127.0.0.1:1/0",
    )
    assert (done.stdout, done.stderr) == ("System check identified no issues (0 silenced).\n", "")


def test_an_address_without_its_scheme_is_refused(tmp_path):
    done = check(tmp_path, BLOCKFALL_URL="blocks.example.org")
    assert (done.returncode, "BLOCKFALL_URL must look like" in done.stderr) == (1, True)
