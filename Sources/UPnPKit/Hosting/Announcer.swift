import FoundationEssentials
import HearthBase
import HearthNet
import Synchronization

/// The device's side of SSDP: announcements and search replies, on each interface with that interface's address.
final class Announcer: Sendable {
    private static let group = SSDPBrowser.group
    /// Searches that may wait for their replies at once. A flood beyond it is dropped.
    private static let searchLimit = 256

    private let network: Network
    private let port: UInt16
    private let bootID = Int(Date().timeIntervalSince1970)
    private let current = Mutex<[Advertisement]>([])
    private let waitingSearches = Atomic(0)

    init(network: Network, port: UInt16) {
        self.network = network
        self.port = port
    }

    /// Announces until cancelled, and then says goodbye.
    func announce(_ advertisements: [Advertisement]) async throws {
        let socket = try listening(preferring: SparePorts.udp) { try UDPSocket(port: $0) }
        try socket.setMulticastHops(2)
        current.withLock { $0 += advertisements }
        defer {
            current.withLock { $0.removeAll(where: advertisements.contains) }
            for _ in 1...2 { send(.byebye, advertisements, from: socket) }
        }
        let changes = network.changes()
        try await race(
            { [self] in
                for await _ in changes { try await burst(advertisements, from: socket) }
            },
            { [self] in
                while true {
                    try await Task.sleep(for: .seconds(Advertisement.maxAge / 4 + Int.random(in: 0..<60)))
                    try await burst(advertisements, from: socket)
                }
            })
    }

    /// Answers searches until cancelled.
    func answerSearches() async throws {
        let socket: UDPSocket
        do {
            socket = try UDPSocket(port: Self.group.port, shared: true)
        } catch {
            Log.detail("SSDP: \(error)")
            Log.note("Another program holds UDP port 1900, so other devices find this one by its announcements only.")
            return await untilCancelled()
        }
        try await race(
            { [network] in
                for await interfaces in network.changes() {
                    for interface in interfaces {
                        do {
                            try socket.join(Self.group.address, on: interface)
                        } catch {
                            Log.detail("Searches are not heard on \(interface.address): \(error)")
                        }
                    }
                }
            },
            { [self] in
                try await withThrowingDiscardingTaskGroup { group in
                    while true {
                        let datagram = try await socket.receive()
                        guard let answer = answer(to: datagram, from: socket) else { continue }
                        group.addTask(operation: answer)
                    }
                }
            })
    }

    private func answer(to datagram: Datagram, from socket: UDPSocket) -> (@Sendable () async -> Void)? {
        guard let message = SSDPMessage(datagram.bytes), message.kind == .search, let target = message.target,
            message["MAN"]?.lowercased().contains("ssdp:discover") == true,
            let interface = network.interface(receiving: datagram)
        else { return nil }
        // Only a neighbour is answered, so that a forged source cannot turn the replies on a distant host.
        let isNeighbour = interface.isLoopback || interface.contains(datagram.source.address)
        guard isNeighbour, waitingSearches.load(ordering: .relaxed) < Self.searchLimit else { return nil }
        let origin = origin(on: network.interface(containing: datagram.source.address) ?? interface)
        let replies = current.withLock { $0.compactMap { $0.answering(target)?.reply(from: origin).bytes } }
        guard !replies.isEmpty else { return nil }

        // The wait spreads out the replies of many devices. A tenth of the shortest MX is enough for that.
        let wait = datagram.destination == Self.group.address ? Int.random(in: 0...100) : 0
        waitingSearches.add(1, ordering: .relaxed)
        return { [self] in
            defer { waitingSearches.subtract(1, ordering: .relaxed) }
            await nap(for: .milliseconds(wait))
            guard !Task.isCancelled else { return }
            for reply in replies {
                // A reply that cannot be sent counts as lost: searches are repeated.
                try? socket.send(
                    reply, to: datagram.source, via: network.owns(datagram.source.address) ? nil : interface)
            }
        }
    }

    /// Twice, since multicast is not retried.
    private func burst(_ advertisements: [Advertisement], from socket: UDPSocket) async throws {
        send(.alive, advertisements, from: socket)
        try await Task.sleep(for: .milliseconds(200))
        send(.alive, advertisements, from: socket)
    }

    private func send(_ notice: SSDPMessage.Notice, _ advertisements: [Advertisement], from socket: UDPSocket) {
        for interface in network.lan {
            for advertisement in advertisements {
                let message = advertisement.notice(notice, from: origin(on: interface))
                // An interface may have just gone down, and announcements are repeated.
                try? socket.send(message.bytes, to: Self.group, via: interface)
            }
        }
    }

    private func origin(on interface: NetworkInterface) -> Advertisement.Origin {
        .init(endpoint: Endpoint(interface.address, port: port), bootID: bootID)
    }
}
