from django.core.management import call_command
from django.db import migrations


def create_cache_table(apps, schema_editor):
    """Login limits are counted in this table once the site runs as several processes."""
    call_command("createcachetable", "site_cache", database=schema_editor.connection.alias)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0001_initial")]
    operations = [migrations.RunPython(create_cache_table, migrations.RunPython.noop)]
