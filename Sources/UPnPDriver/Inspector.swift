import HearthBase
import HearthNet
import HearthStore
import HubCore
import UPnPKit

/// Shows the services of any UPnP device, and calls their actions.
extension UPnPDeviceDriver: ServiceInspector {
    private var devices: Devices { core.devices }

    package func inspect(_ wanted: String?) async throws -> [InspectedDevice] {
        var reports: [InspectedDevice] = []
        for device in try await descriptions(of: wanted).flatMap(\.allDevices) {
            var report = InspectedDevice(
                name: device.name, type: device.type, udn: device.udn, location: device.location)
            for service in device.services {
                var found = InspectedService(
                    name: service.type.name, type: service.urn, controlURL: service.controlURL,
                    eventURL: service.eventURL)
                do {
                    found.description = InspectedService.Description(try await RemoteService(service).describe())
                } catch {
                    found.problem = Failure(error).message
                }
                report.services.append(found)
            }
            reports.append(report)
        }
        return reports
    }

    package func call(_ wanted: String?, service name: String, action: String, arguments: [ActionArgument]) async throws
        -> [ActionArgument]
    {
        let roots = try await descriptions(of: wanted)
        let services = roots.flatMap(\.allDevices).flatMap(\.services)
        do {
            guard
                let service = services.first(where: {
                    $0.type.name.equalsIgnoringCase(name) || [$0.urn, $0.controlURL].contains(name)
                })
            else { throw Self.unknown("service", name, among: services.map(\.type.name)) }
            let remote = RemoteService(service)
            let scpd = await attempt("Reading the service's description", remote.describe)
            let (action, values) = try Self.arrange(arguments, for: action, by: scpd)
            return try await remote.call(named: action, values).all.map {
                ActionArgument(name: $0.name, value: $0.value)
            }
        } catch {
            throw Failure(error).withCommandHint.concerning(roots.first?.name ?? "The device")
        }
    }

    /// Puts the arguments in the service's own order and spelling. `InstanceID` may be left out. Without an SCPD they
    /// go as they were given.
    private static func arrange(_ given: [ActionArgument], for name: String, by description: ServiceDescription?) throws
        -> (action: String, arguments: SOAPArguments)
    {
        let values = SOAPArguments(given.map { ($0.name, $0.value) })
        func fitsName(_ character: Character) -> Bool {
            character.isASCII && (character.isLetter || character.isNumber || "_-.".contains(character))
        }
        for word in [name] + given.map(\.name) where word.first?.isLetter != true || !word.allSatisfy(fitsName) {
            throw Failure(.invalid, "\"\(word)\" cannot be the name of an action or argument.")
        }
        guard let description else { return (name, values) }
        guard let action = description.action(named: name) else {
            throw unknown("action", name, among: description.actions.map(\.name))
        }
        let usage =
            "\(action.name) takes \(action.inputs.map(\.name).joined(separator: ", ").nonEmpty ?? "no arguments")."
        if let stray = given.first(where: { value in !action.inputs.contains { $0.name.equalsIgnoringCase(value.name) }
        }) {
            throw Failure(.invalid, "There is no argument \(stray.name).", hint: usage)
        }
        let ordered = try action.inputs.map { input in
            guard let value = values[input.name] ?? (input.name == "InstanceID" ? "0" : nil) else {
                throw Failure(.invalid, "\(input.name)=VALUE is missing.", hint: usage)
            }
            return (input.name, value)
        }
        return (action.name, SOAPArguments(ordered))
    }

    private static func unknown(_ what: String, _ name: String, among names: [String]) -> Failure {
        Failure(
            .notFound, "It has no \(what) \(name).",
            hint: name.suggestion(among: names) ?? "`hearthcast inspect` lists them.")
    }

    /// A device that plays nothing is not in the list, but can be named by its description's URL, its address or its name.
    private func descriptions(of wanted: String?) async throws -> [DeviceDescription] {
        if let location = wanted.flatMap({ WebAddress($0) }), location.path != "/" {
            return [try await DeviceDescription.fetch(from: location)]
        }
        let device: Device
        do {
            device = try await devices.resolve(wanted)
        } catch let failure as Failure {
            guard let wanted, failure.kind != .conflict else { throw failure }
            await devices.discovery.survey()
            let others = descriptions.filter {
                WebAddress($0.location)?.host == wanted || $0.name.folded.contains(wanted.folded)
            }
            guard Set(others.map { WebAddress($0.location)?.host }).count == 1 else { throw failure }
            return others.sorted { $0.location < $1.location }
        }
        var found: [DeviceDescription] = []
        for location in Set(device.facets.map(\.record.location)).sorted().compactMap({ WebAddress($0) }) {
            let description = await attempt("Reading \(location)") { try await DeviceDescription.fetch(from: location) }
            if let description { found.append(description) }
        }
        guard !found.isEmpty else {
            throw Failure(
                .unsupported, "\(device.name) gives no UPnP description.", hint: "Choose another device with -d.")
        }
        return found
    }
}
