import HearthBase
import HearthNet
import HubCore

/// One accessory at work. It answers from what it knows, and never waits for its appliance.
///
/// The files beside this one hold its connections, its pairing and its characteristics.
actor Accessory {
    let id: String
    let store: AccessoryStore
    private let appliance: any Appliance

    /// As controllers have it or are about to be told.
    private(set) var layout: Layout
    var connections: [Int: Connection] = [:]
    var lastConnection = 0
    var setup = PairSetup()

    private var told = ApplianceState()
    private var orders = OrderBook()
    private let orderArrivals = Broadcast<Void>()
    private let orderEndings = Broadcast<Void>()
    /// What the layout was made from.
    private var shown: (saved: SavedAccessory, values: [Aspect: Int])?
    private var announced: (announcement: MDNSAnnouncement, service: MDNSService)?

    init(id: String, store: AccessoryStore, appliance: any Appliance) throws {
        self.id = id
        self.store = store
        self.appliance = appliance
        let saved = try store.edit(id) { saved in
            if saved.inputs.isEmpty { saved.takeInputs([appliance.firstInput]) }
            return saved
        }
        layout = Layout(saved, values: [:])
    }

    /// Serves until cancelled.
    func run(on listener: SocketListener, network: Network, mdns: MulticastDNS) async throws {
        try refresh()
        let saved = try store.accessory(id)
        let service = saved.service(on: listener.port, isPaired: !saved.controllers.isEmpty)
        announced = (mdns.announce(service), service)
        defer { announced.take()?.announcement.withdraw() }
        try await race(
            {
                await listener.serve { stream in
                    if network.owns(stream.local.address) { try await self.serve(stream) }
                }
            }, runAppliance,
            { [store] in for await _ in store.changes() { try await self.refresh() } })
    }

    /// Follows the appliance and carries out its orders, until cancelled.
    @Sendable nonisolated func runAppliance() async throws {
        try await race(
            { try await self.appliance.follow { await self.note($0) } },
            {
                for await _ in self.orderArrivals.subscribe(keeping: 1, startingWith: ()) {
                    try await self.carryOutOrders()
                }
            },
            {
                for await _ in self.orderEndings.subscribe(keeping: 1) {
                    try await Task.sleep(for: OrderBook.grace)
                    try await self.refresh()
                }
            })
    }

    func give(_ order: Order, expecting value: Int = 0) throws(Outcome) {
        try orders.add(order, expecting: value, at: .now)
        orderArrivals.send(())
    }

    /// Brings the layout and the announcement up to date, and has each change told.
    ///
    /// - Parameter written: What a controller has just written, which it need not be told.
    func refresh(written: (connection: Int, iids: Set<Int>)? = nil) throws {
        var saved = try store.accessory(id)
        let values = orders.values(told: toldValues(among: saved.presentInputs), at: .now)
        if shown?.saved != saved || shown?.values != values {
            let former = exchange(&layout, with: Layout(saved, values: values))
            if shown?.saved != saved { try numberLayout(of: &saved) }
            shown = (saved, values)
            let changed = Set(layout.characteristics.filter { former.characteristics[$0]?.value != $1.value }.keys)
            for number in connections.keys {
                connections[number]?.tell(
                    of: number == written?.connection ? changed.subtracting(written?.iids ?? []) : changed)
            }
        }
        guard let (announcement, former) = announced else { return }
        let service = saved.service(on: former.port, isPaired: !saved.controllers.isEmpty && !setup.isUnderWay)
        if service != former { announcement.update(service) }
        announced = (announcement, service)
    }

    /// Gives the layout the next number if it is not the one that controllers know, as after an upgrade.
    private func numberLayout(of saved: inout SavedAccessory) throws {
        let digest = try layout.digest()
        guard digest != saved.layoutDigest else { return }
        let number = saved.configurationNumber % 65_535 + 1
        saved.layoutDigest = digest
        saved.configurationNumber = number
        // On a full disk it serves all the same, and tries again at the next refresh.
        attempt("Saving a layout's number") {
            try store.edit(id) { stored in
                stored.layoutDigest = digest
                stored.configurationNumber = number
            }
        }
    }

    private func toldValues(among inputs: [SavedInput]) -> [Aspect: Int] {
        var values: [Aspect: Int] = [:]
        values[.power] = told.isOn.map { $0 ? 1 : 0 }
        values[.input] = inputs.first { $0.key == told.input }?.identifier
        values[.volume] = told.volume
        values[.mute] = told.isMuted.map { $0 ? 1 : 0 }
        return values
    }

    private func note(_ news: ApplianceNews) {
        attempt("Noting a device's state") {
            switch news {
            case .state(let state): told = state
            case .inputs(let inputs): try store.edit(id) { $0.takeInputs([appliance.firstInput] + inputs) }
            }
            try refresh()
        }
    }

    private func carryOutOrders() async throws {
        while let order = orders.next(inputSwitchesOn: appliance.inputSwitchesOn, at: .now) {
            var succeeded = true
            do { try await appliance.carryOut(order) } catch {
                try Task.checkCancellation()
                succeeded = false
                Log.complain("An order from Apple Home failed. \(Failure(error))")
            }
            orders.finish(order, succeeded: succeeded, at: .now)
            orderEndings.send(())
            try refresh()
        }
    }
}
