import HearthBase
import HearthNet

/// The way to one device: ECP-2 where it is offered and HTTP where it is not, connected again after each loss.
actor RokuLink {
    /// How old the device's last word may be when a command is sent. Asking first finds a dead connection while the
    /// command is still safe to send on another, and notices that the owner has disabled control.
    private static let freshness = Duration.seconds(1)
    /// For how long after a command the device is asked ahead of time, so that the next key need not wait for that.
    private static let warmPeriod = Duration.seconds(30)
    /// How long to use HTTP before trying ECP-2 again, which an update or a restart may bring.
    private static let fallbackPeriod = Duration.seconds(30)

    nonisolated let endpoint: Endpoint
    nonisolated let events = Broadcast<RokuEvent>()
    private let http: ECPOverHTTP
    private let connecting = AsyncLock()
    private var serialNumber: String?
    private var session: ECP2Session?
    private var identifiedAt: ContinuousClock.Instant?
    private var checkedAt: ContinuousClock.Instant?
    private var fellBackAt: ContinuousClock.Instant?
    private var info: RokuDeviceInfo?
    private var warmUntil = ContinuousClock.now
    private var warming: Task<Void, Never>?

    init(_ endpoint: Endpoint, serialNumber: String?) {
        self.endpoint = endpoint
        self.serialNumber = serialNumber
        http = ECPOverHTTP(endpoint: endpoint)
    }

    deinit { session?.drop() }

    /// Whether ECP-2 is in use, so that events and text fields work.
    var isLive: Bool { session?.isOpen ?? false }

    /// Sends a request, a second time only if the first cannot have arrived or does no harm twice.
    func send(_ request: ECPRequest) async throws -> ECPReply {
        try await prepare()
        if !request.isRepeatable { keepWarm() }
        do {
            return try await transmit(request)
        } catch let failure as Failure {
            let maySendAgain = failure.kind == .unreachable || (failure.kind == .disconnected && request.isRepeatable)
            guard maySendAgain else { throw failure }
            try await prepare()
            return try await transmit(request)
        }
    }

    /// What the device says about itself now.
    func deviceInfo() async throws -> RokuDeviceInfo {
        checkedAt = nil
        try await prepare()
        guard let info else { throw RokuFailure.limited }
        return info
    }

    /// Asks over HTTP alone, and from then on speaks only to the device that answered.
    func identify() async throws -> RokuDeviceInfo? {
        let reply = try await http.send(.query(.deviceInfo))
        guard reply.status != 401, reply.status != 403 else { return nil }
        let info = try RokuDeviceInfo(parsing: reply.body)
        self.info = info
        serialNumber = info.serialNumber
        identifiedAt = info.isControlDisabled ? nil : .now
        return info
    }

    /// Closes, once no check is under way that would connect again.
    func end() async {
        warming?.cancel()
        await warming?.value
        await close()
    }

    private func close() async {
        checkedAt = nil
        warmUntil = .now
        await exchange(&session, with: nil)?.close()
    }

    private func transmit(_ request: ECPRequest) async throws -> ECPReply {
        do {
            var reply = try await session?.send(request, timeout: request.timeout)
            // Sources disagree on what ECP-2 calls a launch's app. One that was not understood did nothing.
            if case .launch = request, reply?.status == 400 { reply = nil }
            let answer = if let reply { reply } else { try await http.send(request) }
            try RokuFailure.check(answer.status)
            return answer
        } catch let failure as Failure where failure.isAboutConnection {
            checkedAt = nil
            throw request.isRepeatable || failure.kind == .unreachable ? failure : RokuFailure.unconfirmed
        }
    }

    private var isFresh: Bool { session?.isOpen != false && Self.isRecent(checkedAt) }

    private static func isRecent(_ time: ContinuousClock.Instant?) -> Bool {
        time.map { .now - $0 < freshness } ?? false
    }

    private func prepare() async throws {
        guard !isFresh else { return }
        try await connecting.withLock { if !isFresh { try await check() } }
    }

    /// Hears from the device, connecting if need be. The caller holds `connecting`.
    private func check() async throws {
        if let reply = try await askOverSession() {
            try await learn(from: reply)
        } else {
            // ECP-2 would obey even a device set to Disabled, so HTTP, which honours the setting, is asked first.
            if !Self.isRecent(identifiedAt.take()) { try await learn(from: http.send(.query(.deviceInfo))) }
            try await openSession()
        }
        checkedAt = .now
    }

    private func keepWarm() {
        warmUntil = .now + Self.warmPeriod
        guard warming == nil else { return }
        warming = Task { [weak self] in
            // `checkAhead` notices cancellation.
            repeat { await nap(for: Self.freshness * 0.8) } while await self?.checkAhead() == true
        }
    }

    /// False once the period is over, or the device has stopped answering.
    private func checkAhead() async -> Bool {
        if .now < warmUntil, !Task.isCancelled {
            do {
                try await connecting.withLock { try await check() }
                return true
            } catch {
                Log.detail("The connection to \(endpoint) is no longer kept ready. \(Failure(error))")
            }
        }
        warming = nil
        return false
    }

    /// Nil when there is no session, or it has died.
    private func askOverSession() async throws -> ECPReply? {
        do {
            return try await session?.send(.query(.deviceInfo), timeout: .seconds(2))
        } catch is Failure {
            await close()
            return nil
        }
    }

    /// A device that refuses to describe itself may still take commands.
    private func learn(from reply: ECPReply) async throws {
        info = reply.status == 200 ? try RokuDeviceInfo(parsing: reply.body) : nil
        if let serialNumber, let found = info?.serialNumber, found != serialNumber {
            await close()
            throw Failure(.unreachable, "Another Roku now answers at \(endpoint.address).", hint: "Search again.")
        }
        guard reply.status == 401 || info?.isControlDisabled == true else { return }
        await close()
        throw RokuFailure.disabled
    }

    private func openSession() async throws {
        if let fellBackAt, .now - fellBackAt < Self.fallbackPeriod { return }
        do {
            session = try await ECP2Session.open(endpoint) { [events] in events.send($0) }
        } catch let failure as Failure {
            Log.detail("Using HTTP for the Roku at \(endpoint). \(failure.message)")
            fellBackAt = failure.kind == .unreachable || failure.kind == .disconnected ? nil : .now
        }
    }
}

extension ECPRequest {
    /// A device answers a launch only once the app has started.
    var timeout: Duration {
        switch self {
        case .launch, .input: .seconds(15)
        default: .seconds(4)
        }
    }
}
