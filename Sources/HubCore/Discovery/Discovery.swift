import HearthNet
import Synchronization

/// Turns announcements, addresses and scans into facets. Each lead is followed in a task of its own, so a slow or
/// broken device delays no other.
package final class Discovery: Sendable {
    /// Devices may take a second to answer a search, and the search is repeated within a moment.
    private static let answerTime = Duration.milliseconds(1300)
    private static let probeTime = Duration.seconds(10)
    private static let probesPerHost = 256
    private static let doubtTime = Duration.seconds(4)
    private static let checkInterval = Duration.seconds(20)
    private static let scanInterval = Duration.seconds(3600)

    private struct State {
        weak var devices: Devices?
        var adapters: [any DeviceAdapter] = []
        var browser: SSDPBrowser?
        var searched = ContinuousClock.now
        /// The facets behind each UDN that is being announced.
        var announced: [String: [String]] = [:]
        /// Probes under way, by location, so that a device's many announcements cause one.
        var probes: [String: Promise<[String]?>] = [:]
        var probesByHost: [IPv4Address: Int] = [:]
    }
    private let state = Mutex(State())
    private let network: Network
    private let tasks: TaskPool
    private let isServing: Bool

    init(network: Network, tasks: TaskPool, isServing: Bool) {
        (self.network, self.tasks, self.isServing) = (network, tasks, isServing)
    }

    func report(to devices: Devices) { state.withLock { $0.devices = devices } }
    private var devices: Devices? { state.withLock { $0.devices } }
    private var adapters: [any DeviceAdapter] { state.withLock { $0.adapters } }

    /// Each area does this for its protocols as the hub is made.
    package func register(_ adapter: any DeviceAdapter) { state.withLock { $0.adapters.append(adapter) } }

    func adapter(named name: String) -> (any DeviceAdapter)? { adapters.first { $0.name == name } }

    /// Starts searching and listening, or searches again if that has begun.
    package func start() {
        let targets = ["ssdp:all"] + adapters.flatMap(\.searchTargets)
        let (browser, isNew) = state.withLock { state in
            let browser = state.browser ?? SSDPBrowser(network: network, targets: targets)
            state.searched = .now
            return (browser, exchange(&state.browser, with: browser) == nil)
        }
        guard isNew, let devices else { return browser.search() }
        tasks.spawn { try await self.network.run() }
        tasks.spawn { try await browser.run { self.heard($0) } }
        for adapter in adapters { tasks.spawn { try await adapter.discover(into: devices) } }
        if isServing { tasks.spawn { try await self.keepChecking(devices) } }
    }

    func start(after delay: Duration) -> Task<Void, Never> {
        tasks.spawn {
            try await Task.sleep(for: delay)
            self.start()
        }
    }

    /// Looks for every device, saved or not, and returns when those that answer promptly have.
    package func survey(scanning: Bool = false) async {
        start()
        // Devices vanish without saying goodbye.
        let online = devices?.all.filter(\.isOnline) ?? []
        tasks.spawn { await self.confirm(online, within: Self.doubtTime) }
        await withDiscardingTaskGroup { group in
            group.addTask {
                await self.confirm(self.devices?.all.filter { !$0.isOnline } ?? [], within: Self.answerTime)
            }
            if scanning { group.addTask { await self.scan() } }
            await settle(patiently: true)
        }
    }

    /// Waits for probes that are under way, briefly, and first for the rest of the search's time if `patiently`.
    func settle(patiently: Bool) async {
        if patiently { try? await Task.sleep(until: state.withLock { $0.searched } + Self.answerTime) }
        for _ in 0..<(patiently ? 70 : 20) where !state.withLock({ $0.probes.isEmpty }) {
            try? await Task.sleep(for: .milliseconds(10))
        }
    }

    // MARK: Addresses

    /// Adds whatever answers at an address or description URL.
    package func add(_ text: String, allowsLoopback: Bool) async throws -> [Device] {
        guard let address = DeviceAddress(text) else {
            throw Failure(
                .invalid, "\"\(text)\" is not an address.", hint: "Give one like 192.168.1.20, or a description's URL.")
        }
        return try await add(address, allowsLoopback: allowsLoopback)
    }

    func add(_ address: DeviceAddress, allowsLoopback: Bool) async throws -> [Device] {
        let host = try await IPv4Address.resolve(address.host)
        guard allowsLoopback || !host.isLoopback else {
            throw Failure(
                .forbidden, "A device on the hub's own loopback can be added only by `hearthcast devices add`.")
        }
        let location = address.url.flatMap { WebAddress("\($0.scheme)://\(host):\($0.port)\($0.pathAndQuery)") }
        let lead = location.map(Lead.location) ?? .host(host, port: address.port)
        let (ids, failure) = await follow(lead, with: adapters, within: .seconds(3))
        let found = devices?.all.filter { $0.records.contains { ids.contains($0.id) } } ?? []
        guard found.isEmpty else { return found }
        let hint = "Check the address. A UPnP device may need the URL of its description."
        throw Failure(
            failure?.kind ?? .notFound, "No device was found at \(address.host). \(failure?.message ?? "")".trimmed,
            hint: hint)
    }

    /// Asks saved devices directly whether they are where they were. Another device at the address does not count.
    func confirm(_ known: [Device], within limit: Duration = .seconds(2)) async {
        await withDiscardingTaskGroup { group in
            for record in known.flatMap(\.records) where record.isSaved {
                guard let adapter = adapter(named: record.adapter), let location = WebAddress(record.location) else {
                    continue
                }
                group.addTask {
                    let isThere = await self.follow(.location(location), with: [adapter], within: limit).ids.contains(
                        record.id)
                    // It may have been heard at a new address meanwhile.
                    let current = self.devices?.device(owning: record.id)?.records.first { $0.id == record.id }
                    if !isThere, !Task.isCancelled, current?.location == record.location {
                        self.devices?.lost(record.id)
                    }
                }
            }
        }
    }

    /// Checks on a device that failed to answer, and searches in case it has moved.
    package func doubt(_ device: Device) {
        start()
        tasks.spawn { await self.confirm([device], within: Self.doubtTime) }
    }

    private func scan() async {
        await SubnetScan.run(over: SubnetScan.addresses(around: network.lan), port: 8060) { host in
            _ = await self.follow(.host(host, port: 8060), with: self.adapters, within: .seconds(3))
        }
    }

    /// Finds again what multicast does not tell of: devices added by address, and those that were away.
    private func keepChecking(_ devices: Devices) async throws {
        var nextScan = ContinuousClock.now + Self.checkInterval / 2
        while true {
            let announced = Set(state.withLock { $0.announced.values.joined() })
            await confirm(
                devices.all.filter { !$0.isOnline || !$0.records.contains { announced.contains($0.id) } },
                within: Self.probeTime)
            if devices.neighbours(in: network).isEmpty, .now >= nextScan, !network.lan.isEmpty {
                nextScan = .now + Self.scanInterval
                await scan()
            }
            try await Task.sleep(for: Self.checkInterval)
        }
    }

    // MARK: Announcements

    private func heard(_ sighting: SSDPSighting) {
        tasks.spawn { [self] in
            let known = state.withLock { $0.announced[sighting.udn] }
            switch sighting.change {
            case .gone:
                state.withLock { $0.announced[sighting.udn] = nil }
                for id in known ?? [] { devices?.lost(id) }
            case .repeated where known?.allSatisfy(isOnline) == true:
                break
            default:
                let ids = try await probe(sighting).value
                state.withLock { $0.announced[sighting.udn] = ids }
            }
        }
    }

    private func isOnline(_ facetID: String) -> Bool {
        devices?.device(owning: facetID)?.facets.contains { $0.record.id == facetID } ?? false
    }

    /// The facets behind an announcement, or nil if they could not be read and it is worth asking again.
    private func probe(_ sighting: SSDPSighting) -> Promise<[String]?> {
        let (probe, isNew) = state.withLock { state in
            if let probe = state.probes[sighting.location] { return (probe, false) }
            let probe = Promise<[String]?>()
            // One machine that keeps announcing new locations must not keep the hub fetching them all.
            guard state.probesByHost[sighting.address, default: 0] < Self.probesPerHost else {
                probe.succeed(nil)
                return (probe, false)
            }
            state.probesByHost[sighting.address, default: 0] += 1
            state.probes[sighting.location] = probe
            return (probe, true)
        }
        guard isNew else { return probe }
        tasks.spawn { [self] in
            let found = await follow(
                .sighting(sighting), with: adapters, within: Self.probeTime, hasRestarted: sighting.change == .restarted
            )
            state.withLock { state in
                state.probes[sighting.location] = nil
                state.probesByHost[sighting.address] = state.probesByHost[sighting.address].flatMap {
                    $0 > 1 ? $0 - 1 : nil
                }
            }
            probe.succeed(found.ids.isEmpty && found.failure != nil ? nil : found.ids)
        }
        return probe
    }

    /// Asks adapters about a lead, side by side, and reports each facet as it is found.
    private func follow(
        _ lead: Lead, with adapters: [any DeviceAdapter], within limit: Duration, hasRestarted: Bool = false
    ) async -> (ids: [String], failure: Failure?) {
        await withThrowingTaskGroup(of: [String].self) { group in
            for adapter in adapters {
                group.addTask {
                    let facets = try await withDeadline(limit, waitingFor: "It") { try await adapter.probe(lead) }
                    for facet in facets { try self.devices?.found(facet, hasRestarted: hasRestarted) }
                    return facets.map(\.record.id)
                }
            }
            var outcome: (ids: [String], failure: Failure?) = ([], nil)
            while let result = await group.nextResult() {
                do { outcome.ids += try result.get() } catch {
                    outcome.failure = Failure(error)
                    Log.detail("A device could not be read: \(Failure(error))")
                }
            }
            return outcome
        }
    }
}
