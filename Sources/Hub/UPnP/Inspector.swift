import HearthNet
import MediaLibrary
import UPnPKit

/// Shows the services of any UPnP device, and calls their actions.
package struct Inspector: Sendable {
    package struct DeviceReport: Codable, Sendable {
        package let name: String
        package let type: String
        package let udn: String
        package let location: String
        package let services: [ServiceReport]
    }

    package struct ServiceReport: Codable, Sendable {
        package let name: String
        package let type: String
        package let controlURL: String
        package let eventURL: String?
        /// Nil if the device would not give it; `problem` then says why.
        package let description: ServiceDescription?
        package let problem: String?
    }

    package struct Argument: Codable, Sendable {
        package let name: String
        package let value: String

        package init(name: String, value: String) { (self.name, self.value) = (name, value) }
    }

    let devices: Devices
    let adapter: UPnPAdapter

    package func inspect(_ wanted: String?) async throws -> [DeviceReport] {
        var reports: [DeviceReport] = []
        for device in try await descriptions(of: wanted).flatMap(\.allDevices) {
            var services: [ServiceReport] = []
            for service in device.services {
                var (description, problem) = (ServiceDescription?.none, String?.none)
                do { description = try await RemoteService(service).describe() } catch {
                    problem = Failure(error).message
                }
                services.append(
                    ServiceReport(
                        name: service.type.name, type: service.urn, controlURL: service.controlURL,
                        eventURL: service.eventURL,
                        description: description, problem: problem))
            }
            reports.append(
                DeviceReport(
                    name: device.name, type: device.type, udn: device.udn, location: device.location, services: services
                ))
        }
        return reports
    }

    /// - Parameter name: A service's name, its type, or its control URL where a device has two of a kind.
    package func call(_ wanted: String?, service name: String, action: String, arguments: [Argument]) async throws
        -> [Argument]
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
            let (action, values) = try Self.arrange(arguments, for: action, by: try? await remote.describe())
            return try await remote.call(named: action, values).all.map { Argument(name: $0.name, value: $0.value) }
        } catch {
            throw Failure(error).withCommandHint.concerning(roots.first?.name ?? "The device")
        }
    }

    /// Puts the arguments in the service's own order and spelling. `InstanceID` may be left out. Without an SCPD they
    /// go as they were given.
    private static func arrange(_ given: [Argument], for name: String, by description: ServiceDescription?) throws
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
            hint: name.closest(among: names).map { "Did you mean \($0)?" } ?? "`hearthcast inspect` lists them.")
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
            let others = adapter.descriptions.filter {
                WebAddress($0.location)?.host == wanted || $0.name.folded.contains(wanted.folded)
            }
            guard Set(others.map { WebAddress($0.location)?.host }).count == 1 else { throw failure }
            return others.sorted { $0.location < $1.location }
        }
        var found: [DeviceDescription] = []
        for location in Set(device.facets.map(\.record.location)).sorted().compactMap({ WebAddress($0) }) {
            if let description = try? await DeviceDescription.fetch(from: location) { found.append(description) }
        }
        guard !found.isEmpty else {
            throw Failure(
                .unsupported, "\(device.name) gives no UPnP description.", hint: "Choose another device with -d.")
        }
        return found
    }
}
