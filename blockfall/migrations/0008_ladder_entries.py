from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("blockfall", "0007_presence_and_publishing"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="player",
            name="ladder_deviation",
            field=models.FloatField(db_default=250.0, default=250.0),
        ),
        migrations.AddField(
            model_name="player",
            name="ladder_key",
            field=models.FloatField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="player",
            name="ladder_rating",
            field=models.FloatField(db_default=1500.0, default=1500.0),
        ),
        migrations.AddField(
            model_name="player",
            name="ladder_seen",
            field=models.PositiveIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="player",
            name="month",
            field=models.DateField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="player",
            name="month_draws",
            field=models.PositiveIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="player",
            name="month_losses",
            field=models.PositiveIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="player",
            name="month_wins",
            field=models.PositiveIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="player",
            name="played_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="player",
            name="played_games",
            field=models.PositiveIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="player",
            name="week",
            field=models.DateField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="player",
            name="week_draws",
            field=models.PositiveIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="player",
            name="week_losses",
            field=models.PositiveIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="player",
            name="week_wins",
            field=models.PositiveIntegerField(db_default=0, default=0),
        ),
        migrations.AlterField(
            model_name="report",
            name="kind",
            field=models.CharField(
                choices=[
                    ("cheating", "A program played"),
                    ("arranged", "The result was arranged"),
                    ("server", "The site failed during the game"),
                    ("other", "Something else"),
                    ("pace", "Flag: pace beyond human play"),
                    ("quick_losses", "Flag: run of instant losses"),
                    ("farming", "Flag: gain from new accounts or thrown games"),
                ],
                max_length=12,
                verbose_name="kind",
            ),
        ),
        migrations.AddIndex(
            model_name="player",
            index=models.Index(fields=["-ladder_key", "id"], name="blockfall_player_place"),
        ),
        migrations.AddIndex(
            model_name="player",
            index=models.Index(
                fields=["week", "-week_wins", "week_losses", "id"], name="blockfall_player_week"
            ),
        ),
        migrations.AddIndex(
            model_name="player",
            index=models.Index(
                fields=["month", "-month_wins", "month_losses", "id"], name="blockfall_player_month"
            ),
        ),
    ]
