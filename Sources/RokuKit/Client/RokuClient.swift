import HearthBase
import HearthNet

/// Controls one Roku.
///
/// Commands reach the device in the order in which they were made, and none is sent twice. Nothing is sent to a
/// device whose owner has disabled control. Errors are `Failure` values that name the cause and the next step.
///
/// ```swift
/// let roku = try await RokuClient(host: "192.168.1.20")
/// try await roku.press([.home, .select])
/// await roku.close()
/// ```
public final class RokuClient: Sendable {
    /// The TCP port on which every Roku listens.
    public static let defaultPort: UInt16 = 8060
    /// The SSDP target that every Roku answers.
    package static let searchTarget = "roku:ecp"

    let link: RokuLink
    /// Held for the whole of a sequence, so that two people's words do not interleave.
    let turn = AsyncLock(patience: .seconds(20))

    /// - Parameter serialNumber: If given, nothing is sent to another device that has taken over the address.
    package init(_ endpoint: Endpoint, serialNumber: String? = nil) {
        link = RokuLink(endpoint, serialNumber: serialNumber)
    }

    /// Looks up the host. Nothing is sent to it until the first call.
    public convenience init(host: String, port: UInt16 = defaultPort) async throws {
        self.init(Endpoint(try await IPv4Address.resolve(host), port: port))
    }

    package var endpoint: Endpoint { link.endpoint }

    /// Ends the connection. A later call opens another.
    public func close() async { await link.end() }

    /// What the device says about itself now.
    public func deviceInfo() async throws -> RokuDeviceInfo { try await link.deviceInfo() }

    /// The installed apps, and a TV's inputs, in the order of its home screen.
    public func apps() async throws -> [RokuApp] { try await query(.apps, RokuApp.list) }

    /// Presses keys one after another, and stops at the first that fails.
    public func press(_ keys: [RokuKey]) async throws {
        try await turn.withLock { try await pressInTurn(keys) }
    }

    /// Starts an app or switches to an input. `contentId` and `mediaType` among the parameters make a deep link.
    public func launch(_ app: String, parameters: [String: String] = [:]) async throws {
        try await perform(.launch(app: app, parameters: parameters))
    }

    /// Keeps a key down while `body` runs, and releases it however that ends.
    public func hold(_ key: RokuKey, while body: () async throws -> Void) async throws {
        var isDown = false
        do {
            try await perform(.key(.down, key))
            isDown = true
            try await body()
        } catch {
            let mayBeDown = isDown || error is CancellationError || error as? Failure == RokuFailure.unconfirmed
            // The first error is the one to report, even if the release fails too.
            if mayBeDown { try? await release(key) }
            throw error
        }
        try await release(key)
    }

    /// Asks over HTTP alone, as discovery does. Nil if the owner's setting or the device refuses to tell.
    package func identify() async throws -> RokuDeviceInfo? { try await link.identify() }

    package func perform(_ request: ECPRequest) async throws {
        try await turn.withLock { _ = try await link.send(request) }
    }

    package func activeApp() async throws -> ActiveApp { try await query(.activeApp, ActiveApp.init) }
    package func mediaPlayer() async throws -> MediaPlayer { try await query(.mediaPlayer, MediaPlayer.init) }
    package func audioDevice() async throws -> AudioDevice { try await query(.audioDevice, AudioDevice.init) }
    package func channels() async throws -> [TVChannel] { try await query(.channels, TVChannel.list) }
    package func activeChannel() async throws -> TVChannel? { try await query(.activeChannel, TVChannel.active) }

    package func icon(of app: String) async throws -> RokuIcon {
        try RokuIcon(await link.send(.icon(app: app)).body)
    }

    func pressInTurn(_ keys: [RokuKey]) async throws {
        for key in keys {
            try Task.checkCancellation()
            do { _ = try await link.send(.key(.press, key)) } catch let failure as Failure
                where failure.isAboutConnection
            {
                // Keys that were pressed at a TV that is away must not reach it when it is back.
                turn.dismissWaiting(
                    with: Failure(.unreachable, "It did not answer an earlier key, so this was not sent."))
                throw failure
            }
        }
    }

    func query<Value: Sendable>(_ query: ECPRequest.Query, _ parse: @escaping @Sendable ([UInt8]) throws -> Value)
        async throws -> Value
    {
        let body = try await link.send(.query(query)).body
        return try await computing(size: body.count) { try parse(body) }
    }

    /// Runs in a task of its own, so that the cancellation that ended the hold cannot stop the release.
    private func release(_ key: RokuKey) async throws {
        try await Task { [link] in
            for _ in 1...3 {
                // Only the last attempt, below, reports its error.
                if (try? await link.send(.key(.up, key))) != nil { return }
                try await Task.sleep(for: .milliseconds(300))
            }
            _ = try await link.send(.key(.up, key))
        }.value
    }
}

/// The result of a query, or nil when the device answers but refuses it: that loses only what it would have told.
func unlessRefused<Value>(_ query: () async throws -> Value?) async throws -> Value? {
    do {
        return try await query()
    } catch let failure as Failure where !failure.isAboutConnection && failure != RokuFailure.disabled {
        return nil
    }
}
