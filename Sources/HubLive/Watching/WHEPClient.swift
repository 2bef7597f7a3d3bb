import HearthBase
import HearthNet
import HubCore
import Realtime
import Synchronization

/// Watches a Hearthcast screen by WebRTC, and finds its way back after an outage or a restart of the host.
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
    private let address: IPv4Address
    private let wantsSound: Bool
    private let receiver = Mutex<WebRTCReceiver?>(nil)

    init(origin: String, address: IPv4Address, wantsSound: Bool) {
        self.origin = origin
        self.address = address
        self.wantsSound = wantsSound
    }

    var lostPackets: Int { receiver.withLock { $0?.status.lostPackets ?? 0 } }

    /// Watches until cancelled. It throws if the host refuses, or cannot be reached at the first attempt.
    func run(handlers: WebRTCReceiver.Handlers, report: @escaping @Sendable (Progress) -> Void) async throws {
        var token: String? = try await requestAdmission().token
        while true {
            do {
                let current = if let token { token } else { try await requestAdmission().token }
                token = current
                try await waitForApproval(token: current, report: report)
                try await watch(token: current, handlers: handlers, report: report)
            } catch let failure as Failure where ![.forbidden, .limit, .unsupported].contains(failure.kind) {
                Log.detail("\(failure)")
                if failure.kind == .unpaired { token = nil }
            }
            report(.interrupted)
            try await Task.sleep(for: .milliseconds(250))
        }
    }

    private func requestAdmission() async throws -> ScreenAdmission {
        let name = try JSON.encode(["name": "\(Product.name) on \(Core.hostName)"])
        return try Self.admission(in: await call("POST", "/admission", type: "application/json", body: name))
    }

    private func admission(token: String) async throws -> ScreenAdmission {
        try Self.admission(in: await call("GET", "/admission", token: token))
    }

    private func waitForApproval(token: String, report: (Progress) -> Void) async throws {
        while true {
            let admission = try await admission(token: token)
            guard admission.state != .refused else { throw Failure(.forbidden, "The screen's owner said no.") }
            guard admission.state == .waiting else { return }
            report(.waitingForOwner(code: admission.code.printable))
            try await Task.sleep(for: .milliseconds(200))
        }
    }

    private func watch(token: String, handlers: WebRTCReceiver.Handlers, report: @escaping @Sendable (Progress) -> Void)
        async throws
    {
        let receiver = try WebRTCReceiver(address: try address.localAddress(), wantsAudio: wantsSound)
        let reply = try await call(
            "POST", "/whep", token: token, type: "application/sdp", body: Array(receiver.offer.utf8))
        self.receiver.withLock { $0 = receiver }
        try await race(
            { [address] in
                try await receiver.run(
                    answer: String(decoding: reply, as: UTF8.self), from: address, handlers: handlers)
            },
            {
                // Even a still screen sends twice a second.
                while true {
                    let isSilent = .now - receiver.status.lastVideo > .milliseconds(1_500)
                    report(isSilent ? .interrupted : .connected)
                    if isSilent, await self.isOver(token: token) { return }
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

    private func call(_ method: String, _ path: String, token: String? = nil, type: String? = nil, body: [UInt8]? = nil)
        async throws -> [UInt8]
    {
        var call = HTTPCall(method, origin + path, body: body, timeout: .seconds(method == "GET" ? 1 : 3))
        call.headers["Authorization"] = token.map { "Bearer " + $0 }
        call.headers["Content-Type"] = type
        call.sizeLimit = 64 << 10
        let reply = try await call.send()
        guard !reply.isSuccess else { return reply.body }
        // Whatever else runs there does not answer in our form.
        throw (try? JSON.decode([String: Failure].self, from: reply.body))?["error"]
            ?? Failure(
                .refused, "\(origin) answered with status \(reply.status).",
                hint: "Is `hearthcast share` what runs there?")
    }

    private static func admission(in body: [UInt8]) throws -> ScreenAdmission {
        do { return try JSON.decode(ScreenAdmission.self, from: body) } catch {
            throw Failure(.refused, "The host's answer makes no sense.", hint: "Is `hearthcast share` what runs there?")
        }
    }
}
