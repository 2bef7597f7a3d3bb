import HearthBase
import HearthNet
import HubCore
import MediaModel
import Realtime
import Synchronization

/// Watches a Hearthcast screen or another WHEP endpoint, and finds its way back after an outage or a restart of the host.
///
/// HTTP only sets a stream up. A silent stream is kept until the host says that it is over, so that after an outage
/// the picture needs nothing but a keyframe.
final class WHEPClient: Sendable {
    enum Progress: Equatable, Sendable {
        case waitingForOwner(code: String)
        case connected
        case interrupted
    }

    private let origin: String
    /// Nil for a Hearthcast host, which admits each viewer first.
    private let foreignEndpoint: String?
    private let address: IPv4Address
    private let wantsSound: Bool
    private let receiver = Mutex<WebRTCReceiver?>(nil)

    init(origin: String, endpoint: String?, address: IPv4Address, wantsSound: Bool) {
        foreignEndpoint = endpoint
        self.origin = origin
        self.address = address
        self.wantsSound = wantsSound
    }

    var lostPackets: Int { receiver.withLock { $0?.status.lostPackets ?? 0 } }

    /// Watches until cancelled. It throws if the host refuses, or cannot be reached at the first attempt.
    func run(handlers: WebRTCReceiver.Handlers, report: @escaping @Sendable (Progress) -> Void) async throws {
        var token = try await requestToken()
        while true {
            do {
                if token == nil { token = try await requestToken() }
                if let token { try await waitForApproval(token: token, report: report) }
                try await watch(token: token, handlers: handlers, report: report)
            } catch let failure as Failure where ![.forbidden, .limit, .unsupported].contains(failure.kind) {
                if foreignEndpoint != nil, receiver.withLock({ $0 == nil }) { throw failure }
                Log.detail("\(failure)")
                if failure.kind == .unpaired { token = nil }
            }
            report(.interrupted)
            try await Task.sleep(for: .milliseconds(250))
        }
    }

    private func requestToken() async throws -> String? {
        guard foreignEndpoint == nil else { return nil }
        let name = try JSON.encode(["name": Core.usualName])
        return try Self.admission(in: await call("POST", origin + "/admission", type: "application/json", body: name))
            .token
    }

    private func admission(token: String) async throws -> ScreenAdmission {
        try Self.admission(in: await call("GET", origin + "/admission", token: token))
    }

    private func waitForApproval(token: String, report: (Progress) -> Void) async throws {
        while true {
            let admission = try await admission(token: token)
            guard admission.state != .refused else { throw GuestList.refusal }
            guard admission.state == .waiting else { return }
            report(.waitingForOwner(code: admission.code.printable))
            try await Task.sleep(for: .milliseconds(200))
        }
    }

    private func watch(
        token: String?, handlers: WebRTCReceiver.Handlers, report: @escaping @Sendable (Progress) -> Void
    )
        async throws
    {
        let offer = try ViewerOffer(address: try address.localAddress(), wantsAudio: wantsSound)
        let endpoint = foreignEndpoint ?? origin + "/whep"
        let reply = try await call("POST", endpoint, token: token, type: MIMEType.sdp, body: Array(offer.text.utf8))
        let session = reply.headers["Location"].flatMap { WebAddress($0, relativeTo: WebAddress(endpoint)) }
        do {
            let receiver = try offer.receiver(for: String(decoding: reply.body, as: UTF8.self), from: address)
            try await receive(by: receiver, token: token, handlers: handlers, report: report)
        } catch {
            await end(session, token: token)
            throw error
        }
        await end(session, token: token)
    }

    /// The session may have ended by itself, so a failure means nothing.
    private func end(_ session: WebAddress?, token: String?) async {
        guard let session, session.host == WebAddress(origin)?.host else { return }
        await despiteCancellation(within: .milliseconds(300)) {
            _ = try? await self.call("DELETE", session.description, token: token)
        }
    }

    private func receive(
        by receiver: WebRTCReceiver, token: String?, handlers: WebRTCReceiver.Handlers,
        report: @escaping @Sendable (Progress) -> Void
    ) async throws {
        self.receiver.withLock { $0 = receiver }
        try await race(
            { try await receiver.run(handlers) },
            {
                // Even a still screen sends twice a second.
                while true {
                    let isSilent = .now - receiver.status.lastVideo > .milliseconds(1_500)
                    report(isSilent ? .interrupted : .connected)
                    if isSilent, let token, await self.isOver(token: token) { return }
                    try await Task.sleep(for: .milliseconds(250))
                }
            })
    }

    /// Whether the host answers, and has no stream for this viewer.
    private func isOver(token: String) async -> Bool {
        do { return try await admission(token: token).state != .watching } catch {
            return Failure(error).kind == .unpaired
        }
    }

    private func call(_ method: String, _ url: String, token: String? = nil, type: String? = nil, body: [UInt8]? = nil)
        async throws -> HTTPReply
    {
        var call = HTTPCall(method, url, body: body, timeout: .seconds(method == "GET" ? 1 : 3))
        call.headers["Authorization"] = token.map { "Bearer " + $0 }
        call.headers["Content-Type"] = type
        call.sizeLimit = 64 << 10
        let reply = try await call.send()
        guard !reply.isSuccess else { return reply }
        throw Failure(answeredIn: reply)
            ?? Failure(
                .refused, "\(url) answered with status \(reply.status).",
                hint: foreignEndpoint == nil
                    ? "Is `hearthcast share` what runs there?" : "Is a stream being sent there?")
    }

    private static func admission(in reply: HTTPReply) throws -> ScreenAdmission {
        do { return try JSON.decode(ScreenAdmission.self, from: reply.body) } catch {
            throw Failure(.refused, "The host's answer makes no sense.", hint: "Is `hearthcast share` what runs there?")
        }
    }
}
