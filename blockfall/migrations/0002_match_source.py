from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("blockfall", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="match",
            name="source",
            field=models.CharField(
                blank=True,
                choices=[
                    ("seek", "seek"),
                    ("challenge", "challenge"),
                    ("invite", "invitation"),
                    ("rematch", "rematch"),
                    ("computer", "game against the computer"),
                    ("code", "the site's own code"),
                ],
                db_default="",
                default="",
                max_length=16,
                verbose_name="source",
            ),
        ),
    ]
