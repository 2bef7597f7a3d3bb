import HearthBase
import MediaModel

extension Devices {
    private static let patience = Duration.seconds(3)

    /// Runs `work` on the device that the user means. Errors name the device, and one that has stopped answering is
    /// looked for again.
    package func using<Value>(
        _ wanted: String?, as roles: Role..., work: (Device) async throws -> Value
    ) async throws -> Value {
        let device = try await resolve(DeviceChoice(wanted, roles: Set(roles)))
        do {
            return try await work(device)
        } catch let failure as Failure {
            let isAway = failure.isAboutConnection
            if isAway, isServing { discovery.doubt(device) }
            throw failure.withCommandHint.concerning(
                device.name, hint: isAway ? "Check that it is on and on this network." : nil)
        }
    }

    /// The online device that the user means, with one of `roles`. It waits for discovery only if it has to.
    package func resolve(_ wanted: String?, as roles: Role...) async throws -> Device {
        try await resolve(DeviceChoice(wanted, roles: Set(roles)))
    }

    /// As `resolve`, but a saved device need not answer: it comes at once, with the facets that drivers can restore.
    package func known(_ wanted: String?, as roles: Role...) async throws -> Device {
        let choice = DeviceChoice(wanted, roles: Set(roles))
        let candidates = choice.candidates(among: all)
        guard let device = candidates.first else { return try await resolve(choice) }
        guard candidates.count == 1 else { throw choice.failure(among: all) }
        let facets = device.records.compactMap { record in
            device.facets.first { $0.record.id == record.id }
                ?? discovery.driver(named: record.driver)?.restore(record)
        }
        return Device(summary: device.summary, facets: facets, records: device.records, standIn: device.standIn)
    }

    /// Notes the player or library that was last chosen. It serves when none is named and no default fits.
    package func remember(_ device: Device, as role: Role) {
        guard device.isSaved, lastUsedID(as: role) != device.id else { return }
        attempt("Remembering the last device") { try settings.set(device.id, for: Self.lastUsedKey(role)) }
    }

    package func lastUsedID(as role: Role) -> String? {
        attempt("Reading the last device") { try settings.value(for: Self.lastUsedKey(role)) }
    }

    static func lastUsedKey(_ role: Role) -> String { "device.last.\(role)" }

    private func resolve(_ choice: DeviceChoice) async throws -> Device {
        // Browsers and the hub itself name devices by id, which needs no search.
        if let device = choice.wanted.flatMap({ self[$0] }), device.isOnline, choice.hasRole(device) { return device }
        var choice = choice
        choice.lastUsedID =
            choice.isUnnamed ? Role.allCases.filter(choice.roles.contains).lazy.compactMap(lastUsedID).first : nil
        if choice.candidates(among: all).contains(where: \.isOnline) { return try only(choice) }
        // A lone command knows nobody to be online yet, the one that it last used included.
        if let lastUsed = choice.lastUsedID.flatMap({ self[$0] }),
            !choice.candidates(among: all).contains(where: \.summary.isDefault)
        {
            await discovery.confirm([lastUsed], within: .seconds(1))
        }
        try await race({ try await Task.sleep(for: Self.patience) }, { [choice] in try await self.look(for: choice) })
        return try only(choice)
    }

    /// Returns once a device that fits is online. Saved devices and addresses are asked directly, and the network is
    /// searched only if there are none or they are slow to answer.
    private func look(for choice: DeviceChoice) async throws {
        let saved = choice.candidates(among: all)
        if saved.contains(where: \.isOnline) { return }
        let search = discovery.start(after: saved.isEmpty && choice.address == nil ? .zero : .milliseconds(300))
        defer { search.cancel() }
        try await race(
            {
                await self.discovery.confirm(saved)
                if let address = choice.address, saved.isEmpty {
                    await attempt("Adding \(address.host)") {
                        try await self.discovery.add(address, namedBy: self.isServing ? .network : .commandLine)
                    }
                }
                if !choice.candidates(among: self.all).contains(where: \.isOnline) { await untilCancelled() }
            },
            {
                for await _ in self.changes() {
                    guard let device = choice.candidates(among: self.all).first, device.isOnline else { continue }
                    let isNew = saved.isEmpty && choice.address == nil
                    return await self.awaitOtherAnswers(after: device, isNew: isNew, for: choice)
                }
            })
    }

    /// A device answers each search at a random moment within a second. So a rival for a part of a name may yet
    /// answer, and so may the facet of a new player that keeps a queue, which is better than one that does not. A
    /// closed box seldom has one.
    private func awaitOtherAnswers(after device: Device, isNew: Bool, for choice: DeviceChoice) async {
        let wantsPlayer = choice.roles.contains(.player)
        let isBest = device.summary.features.contains(.queue) || device.records.contains(where: \.ownsHost)
        let mayHaveBetterFacet = wantsPlayer && isNew && !isBest
        await discovery.settle(patiently: mayHaveBetterFacet || !choice.isCertain(of: device))
        if wantsPlayer { await discovery.finishReading(from: device.summary.address) }
    }

    private func only(_ choice: DeviceChoice) throws -> Device {
        let devices = all
        let candidates = choice.candidates(among: devices)
        let areAllAway = choice.wanted == nil && candidates.first?.isOnline == false
        guard let device = candidates.first, candidates.count == 1 || areAllAway else {
            throw choice.failure(among: devices)
        }
        guard device.isOnline else {
            let names = candidates.prefix(8).map { "\($0.name) (\($0.summary.address))" }.joined(separator: ", ")
            let canWake = device.summary.features.contains(.power)
            throw Failure(
                .unreachable, "No answer from \(names).",
                hint: canWake
                    ? "If it is asleep, try `hearthcast power on`." : "Check that it is on and on this network.")
        }
        return device
    }
}
