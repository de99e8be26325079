from blockfall.urls import computer, controls, games, learn, lobby, players, solo, staff

app_name = "blockfall"

urlpatterns = [
    pattern
    for area in (lobby, games, computer, solo, players, learn, controls, staff)
    for pattern in area.urlpatterns
]
