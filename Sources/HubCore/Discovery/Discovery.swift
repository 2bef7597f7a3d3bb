import HearthBase
import HearthNet
import MediaModel
import Synchronization

/// Turns announcements, addresses and scans into facets. Each lead is followed in a task of its own, so a slow or
/// broken device delays no other.
package final class Discovery: Sendable {
    /// Devices may take a second to answer a search, and the search is repeated within a moment.
    private static let answerTime = Duration.milliseconds(1300)
    static let probeTime = Duration.seconds(10)
    private static let doubtTime = Duration.seconds(4)
    /// With more at once, the hub's own load would make devices seem to be gone.
    private static let rollCallWidth = 64
    private static let checkInterval = Duration.seconds(20)
    private static let scanInterval = Duration.seconds(3600)

    struct State {
        weak var devices: Devices?
        var drivers: [any DeviceDriver] = []
        var browser: SSDPBrowser?
        var searched = ContinuousClock.now
        /// The facets behind each UDN or mDNS service that is being announced.
        var announced: [String: [String]] = [:]
        /// The machines that announce each mDNS type.
        var announcers: [String: Set<IPv4Address>] = [:]
        /// Probes under way, by location, so that a device's many announcements cause one.
        var probes: [String: Promise<[String]?>] = [:]
        var probesByHost: [IPv4Address: Int] = [:]
        /// How many descriptions are being read from each host, whether they were announced or saved.
        var readings: [String: Int] = [:]
        /// The ids of the devices that a roll call has yet to hear from.
        var awaited: Set<String> = []
    }
    let state = Mutex(State())
    /// Ticks when the last probe that was under way has ended.
    let idleness = Broadcast<Void>()
    private let readingEnds = Broadcast<Void>()
    let mdns: MulticastDNS
    let tasks: TaskPool
    private let network: Network
    private let supervisor: Supervisor
    private let isServing: Bool

    init(network: Network, mdns: MulticastDNS, tasks: TaskPool, supervisor: Supervisor, isServing: Bool) {
        self.network = network
        self.mdns = mdns
        self.tasks = tasks
        self.supervisor = supervisor
        self.isServing = isServing
    }

    func report(to devices: Devices) { state.withLock { $0.devices = devices } }
    var devices: Devices? { state.withLock { $0.devices } }
    package var drivers: [any DeviceDriver] { state.withLock { $0.drivers } }

    /// Done for each driver as the hub is made.
    package func register(_ driver: any DeviceDriver) { state.withLock { $0.drivers.append(driver) } }

    func driver(named name: String) -> (any DeviceDriver)? { drivers.first { $0.name == name } }

    var signs: [Sign] { drivers.flatMap { type(of: $0).signs } }

    var searchTargets: [String] {
        ["ssdp:all"] + signs.compactMap { if case .ssdp(let target) = $0 { target } else { nil } }
    }

    /// Starts searching and listening, or searches again if that has begun.
    package func start() {
        let targets = searchTargets
        let (browser, isNew) = state.withLock { state in
            let browser = state.browser ?? SSDPBrowser(network: network, targets: targets)
            state.searched = .now
            return (browser, exchange(&state.browser, with: browser) == nil)
        }
        guard isNew, let devices else {
            browser.search()
            return mdns.search()
        }
        supervisor.start("Watching the network", network.run)
        supervisor.start("SSDP discovery") { try await browser.run { self.heard($0) } }
        supervisor.start("mDNS", mdns.run)
        for case .mdns(let type) in signs { tasks.spawn { await self.followServices(of: type) } }
        if isServing { supervisor.start("Checking on devices") { try await self.keepChecking(devices) } }
    }

    func start(after delay: Duration) -> Task<Void, Never> {
        tasks.spawn {
            try await Task.sleep(for: delay)
            self.start()
        }
    }

    /// For what concerns every device. A running hub knows them already, but a lone command has to look.
    package func surveyUnlessServing() async {
        if !isServing { await survey() }
    }

    /// Looks for every device, saved or not, and returns when those that answer promptly have.
    package func survey(scanning: Bool = false) async {
        start()
        callRoll()
        await withDiscardingTaskGroup { group in
            group.addTask {
                await self.confirm(self.devices?.all.filter { !$0.isOnline } ?? [], within: Self.answerTime)
            }
            if scanning { group.addTask { await self.scan() } }
            await settle(patiently: true)
        }
    }

    /// Checks on the devices that are online, since they vanish without saying goodbye.
    private func callRoll() {
        let online = devices?.all.filter(\.isOnline) ?? []
        let due = state.withLock { state in online.filter { state.awaited.insert($0.id).inserted } }
        tasks.spawn {
            await due.concurrentForEach(width: Self.rollCallWidth) { device in
                await self.confirm([device], within: Self.doubtTime)
                self.state.withLock { _ = $0.awaited.remove(device.id) }
            }
        }
    }

    /// Waits for probes that are under way, briefly, and first for the rest of the search's time if `patiently`.
    func settle(patiently: Bool) async {
        if patiently { await nap(for: state.withLock { $0.searched } + Self.answerTime - .now) }
        let idle = idleness.subscribe(keeping: 1)
        guard state.withLock({ !$0.probes.isEmpty }) else { return }
        await idle.waitForNext(atMost: .milliseconds(patiently ? 700 : 200))
    }

    /// Waits until no description is being read from the host.
    func finishReading(from host: String) async {
        var ends = readingEnds.subscribe(keeping: 1).makeAsyncIterator()
        while state.withLock({ $0.readings[host] != nil }), await ends.next() != nil {}
    }

    private func countReading(from host: String?, by change: Int) {
        guard let host else { return }
        let areAllRead = state.withLock { state in
            let count = state.readings[host, default: 0] + change
            state.readings[host] = count > 0 ? count : nil
            return count == 0
        }
        if areAllRead { readingEnds.send(()) }
    }

    // MARK: Addresses

    /// Adds whatever answers at an address or description URL.
    package func add(_ text: String, namedBy namer: Provenance) async throws -> [Device] {
        guard let address = DeviceAddress(text) else {
            throw Failure(
                .invalid, "\"\(text)\" is not an address.", hint: "Give one like 192.168.1.20, or a description's URL.")
        }
        return try await add(address, namedBy: namer)
    }

    func add(_ address: DeviceAddress, namedBy namer: Provenance) async throws -> [Device] {
        let host = try await IPv4Address.resolve(address.host)
        guard namer.mayName(host) else {
            throw Failure(
                .forbidden, "A device on the hub's own loopback can be added only by `hearthcast devices add`.")
        }
        let location = address.url.flatMap { WebAddress("\($0.scheme)://\(host):\($0.port)\($0.pathAndQuery)") }
        let lead = location.map(Lead.location) ?? .host(host, port: address.port)
        let (ids, failure) = await follow(lead, within: .seconds(3))
        let found = devices?.all.filter { $0.records.contains { ids.contains($0.id) } } ?? []
        guard found.isEmpty else { return found }
        let hint = "Check the address. Some devices need the URL of their description."
        throw Failure(
            failure?.kind ?? .notFound, "No device was found at \(address.host). \(failure?.message ?? "")".trimmed,
            hint: hint)
    }

    /// Asks saved devices directly whether they are where they were. Another device at the address does not count.
    package func confirm(_ known: [Device], within limit: Duration = .seconds(2)) async {
        await withDiscardingTaskGroup { group in
            for record in known.flatMap(\.records) where record.isSaved {
                guard let driver = driver(named: record.driver), let location = WebAddress(record.location) else {
                    continue
                }
                group.addTask {
                    let isThere = await self.follow(.location(location), with: driver, within: limit).ids.contains(
                        record.id)
                    // It may have been heard at a new address meanwhile.
                    let current = self.devices?.device(owning: record.id)?.records.first { $0.id == record.id }
                    let isGone = !isThere && current?.location == record.location
                    if isGone, !Task.isCancelled {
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
        let ports = signs.compactMap { if case .port(let port) = $0 { port } else { nil } }
        await SubnetScan.run(over: SubnetScan.addresses(around: network.lan), ports: ports) { found in
            _ = await self.follow(.host(found.address, port: found.port), within: .seconds(3))
        }
    }

    /// Finds again what multicast does not tell of: devices added by address, and those that were away,
    /// wholly or for one of their protocols.
    private func keepChecking(_ devices: Devices) async throws {
        var nextScan = ContinuousClock.now + Self.checkInterval / 2
        while true {
            let announced = Set(state.withLock { $0.announced.values.joined() })
            let uncertain = devices.all.filter { device in
                let lacksFacet = device.facets.count < device.records.count
                return !device.isOnline || lacksFacet || !device.records.contains { announced.contains($0.id) }
            }
            await confirm(uncertain, within: Self.probeTime)
            let seemsAlone = devices.neighbours(in: network).isEmpty && !network.lan.isEmpty
            if seemsAlone, .now >= nextScan {
                nextScan = .now + Self.scanInterval
                await scan()
            }
            try await Task.sleep(for: Self.checkInterval)
        }
    }

    /// Asks drivers about a lead, side by side, and reports each facet as it is found.
    ///
    /// - Parameter chosen: The one driver to ask. Without it, the lead's signs decide.
    func follow(
        _ lead: Lead, with chosen: (any DeviceDriver)? = nil, within limit: Duration, hasRestarted: Bool = false
    ) async -> (ids: [String], failure: Failure?) {
        let host = lead.location?.host
        countReading(from: host, by: 1)
        defer { countReading(from: host, by: -1) }
        return await withThrowingTaskGroup(of: [String].self) { group in
            for driver in chosen.map({ [$0] }) ?? lead.drivers(among: drivers) {
                group.addTask {
                    let facets = try await withDeadline(limit, waitingFor: "It") { try await driver.probe(lead) }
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
