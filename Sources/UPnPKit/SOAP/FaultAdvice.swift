import HearthBase

extension UPnPFault {
    private struct Advice {
        let cause: String
        let hint: String
        let remedy: Failure.Remedy?

        init(_ cause: String, _ hint: String, remedy: Failure.Remedy? = nil) {
            self.cause = cause
            self.hint = hint
            self.remedy = remedy
        }

        static func inspect(_ cause: String) -> Advice {
            Advice(cause, "Its service description lists what it offers.", remedy: .inspectDevice)
        }

        static func reload(_ cause: String) -> Advice {
            Advice(cause, "Someone else may have changed it; read the queue and try again.", remedy: .reloadQueue)
        }
    }

    /// The fault in words, with what to do about it. The same number means different things in different services.
    package func explained(service: ServiceType, action: String) -> Failure {
        // Renderers built on libupnp have one code for everything, and say the rest in words.
        let meant = code == 501 && reason.hasPrefix("Transition") ? 701 : code
        let known = Self.advice[service.name]?[meant] ?? Self.general[code]
        let cause = known?.cause ?? "It refused \(action)"
        let detail = ["UPnP error \(code)", reason.printable.trimmed.nonEmpty].compactMap(\.self).joined(
            separator: ": ")
        let kind: Failure.Kind =
            switch (service.name, code) {
            case ("ContentDirectory", 701), ("ContentDirectory", 710): .notFound
            case ("AVTransport", 704), ("AVTransport", 714): .unsupported
            default: .refused
            }
        return Failure(
            kind, "\(cause) (\(detail)).",
            hint: known?.hint ?? "Look at the device's own display or app for the reason.", code: code,
            remedy: known?.remedy)
    }

    private static let unseekable = Advice(
        "It cannot seek there", "Try a time within the track; streams cannot be sought."
    )

    private static let general: [Int: Advice] = [
        401: .inspect("It does not have that action"),
        402: .inspect("It did not accept the arguments"),
        501: Advice("It tried and failed", "Try again; if it keeps failing, restart the device."),
        600: .inspect("It did not accept a value"),
        601: .inspect("A value is outside its range"),
        602: .inspect("It does not have that action"),
        606: Advice("It does not allow this controller", "Allow Hearthcast in its network or sharing settings."),
    ]

    private static let advice: [String: [Int: Advice]] = [
        "AVTransport": [
            701: Advice(
                "It cannot do that in its present state",
                "Give it something to play, and accept any question on its screen.", remedy: .startPlaybackAndConfirm
            ),
            702: Advice("It has nothing to play", "Give it something to play first.", remedy: .startPlayback),
            704: Advice("It cannot decode this format", "Try another file, or a copy in MP3 or MP4."),
            705: Advice("It is locked by what it is playing", "Stop that with its own remote and try again."),
            710: Advice("It cannot seek by time", "Use its own remote to wind."),
            711: Advice("It has no such track or position", "Try one within the track or the queue."),
            712: Advice("It does not offer that play mode now", "Start playing its queue first."),
            714: Advice("It does not take this type of media", "Try another file, or a copy in MP3 or MP4."),
            715: Advice("It is busy with other content", "Wait a moment and try again."),
            716: Advice(
                "It could not fetch the media",
                "Check that the address works and that no firewall keeps the device from port 8721 here."
            ),
            718: Advice("It does not know the connection", "Restart the device."),
            800: Advice(
                "It follows another room", "Send the command to the group's leader, or take it out of the group.",
                remedy: .askGroupLeader
            ),
            804: .reload("It did not take that queue change"),
        ],
        "ContentDirectory": [
            701: Advice("It has no such entry", "Browse again from the top: its contents may have changed."),
            708: Advice("It did not understand the search", "Browse to the entry instead."),
            709: Advice("It cannot sort that way", "Browse without sorting."),
            710: Advice("It has no such folder", "Browse again from the top: its contents may have changed."),
            720: Advice("It cannot answer now", "Try again when it has finished scanning."),
        ],
        "Playlist": [
            800: .reload("That track is no longer in its queue"),
            801: Advice("Its queue is full", "Remove some tracks from it.", remedy: .shortenQueue),
            802: .reload("Its queue has no such place"),
            803: unseekable,
        ],
        "Transport": [
            801: Advice("Its present source cannot do that", "Choose another source.", remedy: .chooseSource),
            803: unseekable,
        ],
        "Product": [801: Advice("It has no such source", "Choose one from its list of sources.", remedy: .listSources)],
        "Volume": [
            811: Advice("The level is above its limit", "Raise the limit in its own app."),
            814: Advice("Its volume is fixed", "Set the volume on the amplifier."),
        ],
    ]
}
