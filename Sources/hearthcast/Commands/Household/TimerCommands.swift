import HearthBase
import HubHome
import WebAPI

extension Command {
    static let sleep = Command(
        "sleep", "[TIME|end|off]", summary: "Fade a room out and pause it, after a time or at the end of its track",
        examples: ["sleep 30m -d bedroom", "sleep end -d tv", "sleep off", "sleep"]
    ) { invocation in
        let timers: [SleepTimer]
        switch invocation.arguments.first?.lowercased() {
        case nil: timers = try await invocation.call(API.listSleepTimers, Nothing())
        case "off":
            // With one timer in the house, that is the one that is meant.
            let set = try await invocation.call(API.listSleepTimers, Nothing())
            let room = invocation.device ?? (set.count == 1 ? set[0].device : nil)
            timers = set.isEmpty ? [] : try await invocation.call(API.cancelSleepTimer, OnDevice(room))
        case let text?:
            let sleeping = API.Sleeping(device: invocation.device, seconds: text == "end" ? nil : try seconds(in: text))
            timers = try await invocation.call(API.setSleepTimer, sleeping)
            if Int(text) != nil { Log.note("That is \(text) seconds. For minutes, give \(text)m.") }
        }
        if timers.isEmpty { Log.note("No sleep timer is set.") }
        let lines = timers.map {
            "\($0.deviceName) sleeps " + ($0.remaining.map { "in \(clockTime($0))." } ?? "at the end of its track.")
        }
        try invocation.show(timers, or: lines)
    }

    static let alarms = [
        listAlarms, addAlarm, changeAlarm, switching("on", true), switching("off", false), removeAlarm,
    ]

    private static let listAlarms = Command(
        "alarm", summary: "List the alarms; add, change, switch or remove one", examples: ["alarm"]
    ) { invocation in
        let alarms = try await invocation.call(API.listAlarms, Nothing())
        if alarms.isEmpty { Log.note("No alarm is set. Add one with `hearthcast alarm add TIME`.") }
        try invocation.show(alarms, or: table(alarms.map(\.row)))
    }

    private static let alarmOptions = [
        Option("days", "DAYS", help: "daily, weekdays, weekends, once, or days such as mon-wed,sat"),
        Option("volume", "N", help: "From 0 to 100"), .fromLibrary,
    ]

    private static let addAlarm = Command(
        "alarm add", "TIME [NAME...]", summary: "Set an alarm that plays a station, an album or the built-in sound",
        options: alarmOptions,
        examples: ["alarm add 7:00 'Jazz 24' --days weekdays --volume 25 -d bedroom", "alarm add 6:15"]
    ) { invocation in
        var setting = try setting(of: invocation, alarm: nil)
        setting.time = invocation.arguments[0]
        try await invocation.show(alarm: invocation.call(API.addAlarm, setting))
    }

    private static let changeAlarm = Command(
        "alarm change", "N [NAME...]", summary: "Change an alarm's time, days, room, volume or sound",
        options: [Option("time", "TIME", help: "The time of day"), Option("built-in", help: "Play the built-in sound")]
            + alarmOptions,
        examples: ["alarm change 1 --time 7:30", "alarm change 1 Blue -d kitchen"]
    ) { invocation in
        var setting = try setting(of: invocation, alarm: number(in: invocation))
        setting.time = invocation.value(of: "time")
        if invocation.has("built-in") {
            guard setting.sound == nil else { throw Failure(.invalid, "Give either a name or --built-in.") }
            setting.sound = API.Source()
        }
        try await invocation.show(alarm: invocation.call(API.changeAlarm, setting))
    }

    private static func switching(_ word: String, _ isOn: Bool) -> Command {
        Command("alarm \(word)", "N", summary: "Switch an alarm \(word)", examples: ["alarm \(word) 1"]) { invocation in
            var setting = API.AlarmSetting(alarm: try number(in: invocation))
            setting.enabled = isOn
            try await invocation.show(alarm: invocation.call(API.changeAlarm, setting))
        }
    }

    private static let removeAlarm = Command(
        "alarm remove", "N", summary: "Remove an alarm", examples: ["alarm remove 1"]
    ) {
        invocation in
        let alarm = try await invocation.call(API.removeAlarm, API.OnAlarm(number(in: invocation)))
        try invocation.show(alarm, or: ["The alarm for \(alarm.time) is removed."])
    }

    private static func setting(of invocation: Invocation, alarm: Int?) throws -> API.AlarmSetting {
        var setting = API.AlarmSetting(alarm: alarm)
        setting.device = invocation.device
        setting.days = try invocation.value(of: "days").map(Weekday.days)
        setting.volume = try invocation.number(of: "volume", in: 0...100)
        setting.sound = invocation.source(invocation.arguments.dropFirst())
        return setting
    }

    private static func number(in invocation: Invocation) throws -> Int {
        guard let number = Int(invocation.arguments[0]) else {
            throw Failure(
                .invalid, "\"\(invocation.arguments[0])\" is not an alarm's number.",
                hint: "`hearthcast alarm` lists them.")
        }
        return number
    }
}

extension Invocation {
    fileprivate func show(alarm: Alarm) async throws {
        try show(alarm, or: table([alarm.row]))
        if alarm.enabled, try await !hasHub() { Log.note("It rings only while `hearthcast serve` runs.") }
    }
}

extension Alarm {
    fileprivate var row: [String] {
        let days = days.count == 7 ? "daily" : days.map(\.rawValue).joined(separator: ",").nonEmpty ?? "once"
        return [
            String(id), enabled ? "on" : "off", "\(time) \(zone)", days, deviceName,
            volume.map { "volume \($0)" } ?? "",
            sound?.title ?? "built-in sound", problem ?? "",
        ]
    }
}
