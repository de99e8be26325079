from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("blockfall", "0023_phrases")]

    operations = [
        migrations.AddField(
            model_name="seat",
            name="clock_offset",
            field=models.BigIntegerField(db_default=None, editable=False, null=True),
        ),
        migrations.AddField(
            model_name="seat",
            name="heard_shift",
            field=models.BigIntegerField(db_default=None, editable=False, null=True),
        ),
    ]
