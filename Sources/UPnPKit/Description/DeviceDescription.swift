import HearthBase
import HearthNet

/// What a device says it is, and where its services are.
package struct DeviceDescription: Equatable, Sendable, Codable {
    package struct Service: Equatable, Sendable, Codable {
        /// The type as the device wrote it.
        package let urn: String
        package let controlURL: String
        /// Nil for a service that sends no events.
        package let eventURL: String?
        package let scpdURL: String?

        package var type: ServiceType { ServiceType(urn) }
    }

    /// The address that the description came from.
    package let location: String
    package let udn: String
    package let type: String
    package let friendlyName: String
    package let manufacturer: String?
    package let model: String?
    /// Sonos's name for the room, which is what people call the speaker.
    package let room: String?
    /// The generation of a Sonos's software.
    package let generation: Int?
    package let services: [Service]
    package let embedded: [DeviceDescription]

    package init(parsing bytes: [UInt8], location: WebAddress) throws(XMLError) {
        let root = try XMLElement.parse(bytes)
        guard let device = root.child("device") ?? root.descendant("device") else {
            throw .malformed("no device description")
        }
        let base = root.text(of: "URLBase").flatMap { WebAddress($0, relativeTo: location) } ?? location
        guard Self.weight(of: device, base: base.description.utf8.count) <= Self.heaviest else {
            throw .malformed("a description whose names and addresses pass \(Limits.describe(bytes: Self.heaviest))")
        }
        self.init(device, location: location, base: base)
    }

    /// What is kept of a description. Real ones have a few kilobytes.
    private static let heaviest = 64 << 10

    private static func weight(of device: XMLElement, base: Int) -> Int {
        let names = ["UDN", "deviceType", "manufacturer", "modelName", "friendlyName", "roomName"].compactMap(
            device.child)
        let fields = device.children("serviceList").flatMap(\.children).flatMap(\.children)
        let inner = device.children("deviceList").flatMap(\.children).reduce(0) { $0 + weight(of: $1, base: base) }
        return (names + fields).reduce(256 + inner) { $0 + $1.text.utf8.count } + fields.count * base
    }

    private init(_ device: XMLElement, location: WebAddress, base: WebAddress) {
        // The hub calls only the host that it got the description from. That also mends a stale or loopback URLBase.
        func address(_ reference: String?) -> String? {
            guard let url = reference.flatMap({ WebAddress($0, relativeTo: base) }) else { return nil }
            let rest = url.description.split(separator: "/", maxSplits: 2).dropFirst(2).first ?? ""
            return "\(url.scheme)://\(location.host):\(url.port)/\(rest)"
        }
        self.location = location.description
        udn = device.text(of: "UDN") ?? location.description
        type = device.text(of: "deviceType") ?? ""
        manufacturer = device.text(of: "manufacturer")
        model = device.text(of: "modelName")
        friendlyName = device.text(of: "friendlyName") ?? model ?? udn
        room = device.text(of: "roomName")
        generation = device.text(of: "swGen").flatMap { Int($0) }
        services = device.children("serviceList").flatMap { $0.children("service") }.compactMap { service in
            guard let type = service.text(of: "serviceType"), let control = address(service.text(of: "controlURL"))
            else { return nil }
            return Service(
                urn: type, controlURL: control, eventURL: address(service.text(of: "eventSubURL")),
                scpdURL: address(service.text(of: "SCPDURL")))
        }
        embedded = device.children("deviceList").flatMap { $0.children("device") }.map {
            DeviceDescription($0, location: location, base: base)
        }
    }

    /// The name to show.
    package var name: String { room ?? friendlyName }

    /// This device and those inside it, outermost first.
    package var allDevices: [DeviceDescription] { [self] + embedded.flatMap(\.allDevices) }

    /// The first device, at any depth, that offers a service of any version. Device types are not to be trusted.
    package func device(offering service: (some UPnPService).Type) -> DeviceDescription? {
        allDevices.first { $0.ownService(service) != nil }
    }

    /// This device's own service, or else that of one inside it.
    package func service(_ service: (some UPnPService).Type) -> Service? {
        device(offering: service)?.ownService(service)
    }

    package func ownService<Declared: UPnPService>(_: Declared.Type) -> Service? {
        let wanted = ServiceType(Declared.declaration.type)
        return services.first { $0.type.matches(wanted) }
    }
}
