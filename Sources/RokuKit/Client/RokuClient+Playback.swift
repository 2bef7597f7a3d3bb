import HearthBase

/// Absolute settings, made from a remote's relative keys and what the device reports.
extension RokuClient {
    /// Steps to a level from 0 to 100, and returns the level reached.
    @discardableResult
    package func setVolume(_ target: Int) async throws -> Int {
        try await turn.withLock {
            var level = try await reportedVolume()
            // One step first, to learn its size: a sound bar may take several points for each.
            var stepSize: Int?
            while case let steps = abs(target - level) / (stepSize ?? 1), steps > 0 {
                let count = stepSize == nil ? 1 : steps
                try await pressInTurn(Array(repeating: target > level ? .volumeUp : .volumeDown, count: count))
                let reached = try await settledVolume(after: level, expecting: stepSize == nil ? nil : target)
                guard reached != level else { throw Self.noLevel }
                let isCloser = abs(target - reached) < abs(target - level)
                stepSize = stepSize ?? abs(reached - level)
                level = reached
                guard isCloser else { break }
            }
            return level
        }
    }

    /// The TV's speakers. Nil if it refuses to tell, and for a stick, whose level is not that of the TV.
    package func speakers() async throws -> AudioDevice? {
        try await unlessRefused { try await deviceInfo().isTV ? audioDevice() : nil }
    }

    /// Presses volume up, or down for a negative count. This works without a reported level.
    package func stepVolume(by steps: Int) async throws {
        try await press(Array(repeating: steps > 0 ? .volumeUp : .volumeDown, count: Int(min(steps.magnitude, 100))))
    }

    /// With nil, or on a device that does not tell whether it is muted, this toggles.
    package func setMuted(_ muted: Bool?) async throws {
        try await turn.withLock {
            if let muted, try await speakers()?.isMuted == muted { return }
            try await pressInTurn([.volumeMute])
        }
    }

    /// The only key toggles, so it is pressed only if the player is not known to be in that state already.
    package func setPaused(_ paused: Bool) async throws {
        try await turn.withLock {
            let state = try await unlessRefused(mediaPlayer)?.state
            guard state != .stopped else {
                throw Failure(
                    .conflict, "The Roku reports that nothing is playing.",
                    hint: "If its app does not tell, press the play key.")
            }
            if state == nil || (state == .paused) != paused { try await pressInTurn([.play]) }
        }
    }

    /// The app that can play a URL on this device.
    package func mediaReceiver() async throws -> RokuMedia.Receiver {
        guard let receiver = try await RokuMedia.Receiver(apps: apps(), system: deviceInfo()) else {
            throw Failure(
                .unsupported, "Since system 11.5, a Roku needs an app to play files and links.",
                hint: "Install the free app \"Media Assistant\" from the Roku's Streaming Store.")
        }
        return receiver
    }

    private static let noLevel = Failure(
        .unsupported, "The Roku does not report the level of the speakers in use.",
        hint: "Change the volume by steps, such as +5 or -5.")

    private func reportedVolume() async throws -> Int {
        guard try await deviceInfo().isTV else { throw Self.noLevel }
        do {
            guard let level = try await audioDevice().volume else { throw Self.noLevel }
            return level
        } catch let failure as Failure where failure == RokuFailure.notFound {
            throw Self.noLevel
        }
    }

    /// The report trails the keys, and stepping again by a stale one would overshoot.
    private func settledVolume(after old: Int, expecting target: Int?) async throws -> Int {
        var level = old
        var unchanged = 0
        while unchanged < 8 {
            let latest = try await audioDevice().volume ?? level
            let hasArrived = target.map { latest == $0 } ?? (latest != old)
            if hasArrived { return latest }
            unchanged = latest == level ? unchanged + 1 : 0
            level = latest
            try await Task.sleep(for: .milliseconds(100))
        }
        return level
    }
}
