import calendar, datetime, time, zoneinfo

print(datetime.datetime.fromtimestamp(10**9), time.tzname[0], calendar.monthrange(2024, 2)[1])
print(datetime.datetime.fromtimestamp(10**9, zoneinfo.ZoneInfo("Europe/Helsinki")))
