import HearthBase
import Hub
import HubHome
import MediaModel

extension API {
    static let timers: [any AnyOperation] = [
        pauseAll, listSleepTimers, setSleepTimer, cancelSleepTimer, listAlarms, addAlarm, changeAlarm, removeAlarm,
    ]

    /// One of `seconds` and `atEnd`.
    package struct Sleeping: Message {
        package var device: String?
        package var seconds: Double?
        /// Of the track, the episode or a book's chapter.
        package var atEnd: Bool?

        package init(device: String?, seconds: Double?) {
            self.device = device
            self.seconds = seconds
            atEnd = seconds == nil
        }
    }

    /// What is left out stays as it is.
    package struct AlarmSetting: Message {
        /// Its id, for a change.
        package var alarm: Int?
        /// Such as `07:30`, on the hub's clock.
        package var time: String?
        /// With none, it rings once.
        package var days: [Weekday]?
        package var device: String?
        package var volume: Int?
        /// An empty one is the built-in sound.
        package var sound: Source?
        package var enabled: Bool?

        package init(alarm: Int? = nil) { self.alarm = alarm }

        fileprivate func change(by caller: Provenance) throws -> AlarmChange {
            var change = AlarmChange()
            change.time = time
            change.days = days
            change.device = device
            change.volume = volume
            change.sound = try sound.map { try $0.wish(of: caller).map(AlarmChange.Sound.wish) ?? .builtIn }
            change.isEnabled = enabled
            return change
        }
    }

    package struct OnAlarm: Message {
        package var alarm: Int

        package init(_ alarm: Int) { self.alarm = alarm }
    }

    package static let pauseAll = Operation<Nothing, Household.Hush>(
        "POST /pause-all", "Pause every player that is playing"
    ) {
        _, call in
        await call.hub.household.pauseAll()
    }

    package static let listSleepTimers = Operation<Nothing, [SleepTimer]>("GET /sleep-timers", "List the sleep timers")
    {
        _, call in
        try call.hub.household.sleep.all()
    }

    package static let setSleepTimer = Operation<Sleeping, [SleepTimer]>(
        "POST /devices/{device}/sleep", "Fade a room out and pause it, after some seconds or at the end of its track"
    ) { input, call in
        guard (input.seconds != nil) != (input.atEnd == true) else {
            throw Failure(.invalid, "Give either \"seconds\" or \"atEnd\".")
        }
        return try await call.hub.household.sleep.set(input.device, seconds: input.seconds)
    }

    package static let cancelSleepTimer = Operation<OnDevice, [SleepTimer]>(
        "DELETE /devices/{device}/sleep", "Cancel a room's sleep timer"
    ) { input, call in
        try await call.hub.household.sleep.cancel(input.device)
    }

    package static let listAlarms = Operation<Nothing, [Alarm]>("GET /alarms", "List the alarms") { _, call in
        try call.hub.household.alarms.all(for: call.provenance)
    }

    package static let addAlarm = Operation<AlarmSetting, Alarm>("POST /alarms", "Set an alarm") { input, call in
        try await call.hub.household.alarms.add(input.change(by: call.provenance), for: call.provenance)
    }

    package static let changeAlarm = Operation<AlarmSetting, Alarm>(
        "PUT /alarms/{alarm}", "Change an alarm, or switch it"
    ) {
        input, call in
        try await call.hub.household.alarms.change(
            input.alarm ?? 0, input.change(by: call.provenance), for: call.provenance)
    }

    package static let removeAlarm = Operation<OnAlarm, Alarm>("DELETE /alarms/{alarm}", "Remove an alarm") {
        input, call in
        try call.hub.household.alarms.remove(input.alarm, for: call.provenance)
    }
}
