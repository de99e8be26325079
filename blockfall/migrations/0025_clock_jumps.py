from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("blockfall", "0024_clock_offsets"),
    ]

    operations = [
        migrations.AddField(
            model_name="heartbeat",
            name="clock_offset",
            field=models.BigIntegerField(db_default=0, editable=False),
        ),
        migrations.AddField(
            model_name="outage",
            name="is_jump",
            field=models.BooleanField(db_default=False, editable=False),
        ),
    ]
