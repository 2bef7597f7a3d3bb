import HearthNet

extension UPnPFault {
    private typealias Advice = (cause: String, hint: String)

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
            hint: known?.hint ?? "Look at the device's own display or app for the reason.", code: code)
    }

    private static let inspect = "`hearthcast inspect` shows what it offers."
    private static let reload = "Someone else may have changed it; look at `hearthcast queue` and try again."
    private static let unseekable: Advice = (
        "It cannot seek there", "Try a time within the track; streams cannot be sought."
    )

    private static let general: [Int: Advice] = [
        401: ("It does not have that action", inspect),
        402: ("It did not accept the arguments", inspect),
        501: ("It tried and failed", "Try again; if it keeps failing, restart the device."),
        600: ("It did not accept a value", inspect),
        601: ("A value is outside its range", inspect),
        602: ("It does not have that action", inspect),
        606: ("It does not allow this controller", "Allow Hearthcast in its network or sharing settings."),
    ]

    private static let advice: [String: [Int: Advice]] = [
        "AVTransport": [
            701: (
                "It cannot do that in its present state",
                "Start something with `hearthcast play`, and accept any question on its screen."
            ),
            702: ("It has nothing to play", "Start something with `hearthcast play`."),
            704: ("It cannot decode this format", "Try another file, or a copy in MP3 or MP4."),
            705: ("It is locked by what it is playing", "Stop that with its own remote and try again."),
            710: ("It cannot seek by time", "Use its own remote to wind."),
            711: ("It has no such track or position", "Try one within the track or the queue."),
            712: ("It does not offer that play mode now", "Start playing its queue first."),
            714: ("It does not take this type of media", "Try another file, or a copy in MP3 or MP4."),
            715: ("It is busy with other content", "Wait a moment and try again."),
            716: (
                "It could not fetch the media",
                "Check that the address works and that no firewall keeps the device from port 8721 here."
            ),
            718: ("It does not know the connection", "Restart the device."),
            800: (
                "It follows another room", "Send the command to the group's leader, or run `hearthcast group leave`."
            ),
            804: ("It did not take that queue change", reload),
        ],
        "ContentDirectory": [
            701: ("It has no such entry", "Browse again from the top: its contents may have changed."),
            708: ("It did not understand the search", "Browse to the entry instead."),
            709: ("It cannot sort that way", "Browse without sorting."),
            710: ("It has no such folder", "Browse again from the top: its contents may have changed."),
            720: ("It cannot answer now", "Try again when it has finished scanning."),
        ],
        "Playlist": [
            800: ("That track is no longer in its queue", reload),
            801: ("Its queue is full", "Remove some tracks with `hearthcast queue remove`."),
            802: ("Its queue has no such place", reload),
            803: unseekable,
        ],
        "Transport": [
            801: ("Its present source cannot do that", "Choose another with `hearthcast source`."), 803: unseekable,
        ],
        "Product": [801: ("It has no such source", "`hearthcast source` lists them.")],
        "Volume": [
            811: ("The level is above its limit", "Raise the limit in its own app."),
            814: ("Its volume is fixed", "Set the volume on the amplifier."),
        ],
    ]
}
