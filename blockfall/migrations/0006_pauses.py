from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("blockfall", "0005_causes_of_old_games"),
    ]

    operations = [
        migrations.AddField(
            model_name="match",
            name="shift_ms",
            field=models.BigIntegerField(db_default=0, default=0, verbose_name="clock shift in ms"),
        ),
        migrations.AddField(
            model_name="seat",
            name="heard_at",
            field=models.DateTimeField(editable=False, null=True),
        ),
    ]
