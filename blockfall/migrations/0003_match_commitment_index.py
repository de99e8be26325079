from django.db import migrations, models


class AddIndexWhilePlaying(migrations.AddIndex):
    """A plain CREATE INDEX on PostgreSQL would hold up every live match until it is done."""

    def database_forwards(self, app_label, schema_editor, from_state, to_state):
        if schema_editor.connection.vendor != "postgresql":
            super().database_forwards(app_label, schema_editor, from_state, to_state)
            return
        model = to_state.apps.get_model(app_label, self.model_name)
        if self.allow_migrate_model(schema_editor.connection.alias, model):
            # An attempt that was interrupted leaves an invalid index behind.
            schema_editor.remove_index(model, self.index, concurrently=True)
            schema_editor.add_index(model, self.index, concurrently=True)


class Migration(migrations.Migration):
    atomic = False

    dependencies = [
        ("blockfall", "0002_match_source"),
    ]

    operations = [
        AddIndexWhilePlaying(
            model_name="match",
            index=models.Index(fields=["commitment"], name="blockfall_match_commitment"),
        ),
    ]
