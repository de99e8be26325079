from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("blockfall", "0023_phrases")]

    operations = [
        migrations.AddField(
            model_name="seat",
            name="clock_offset",
            field=models.BigIntegerField(editable=False, null=True),
        ),
    ]
