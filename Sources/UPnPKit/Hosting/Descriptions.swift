import HearthNet

extension HostedDevice {
    /// The device description. Its URLs are relative, so it is right on every interface.
    func description(for request: HTTPRequest) -> [UInt8] {
        var writer = XMLWriter(capacity: 4096)
        writer.open(
            "root",
            [
                "xmlns": "urn:schemas-upnp-org:device-1-0", "xmlns:dlna": "urn:schemas-dlna-org:device-1-0",
                "xmlns:sec": "http://www.sec.co.kr/dlna",
            ])
        writer.specVersion()
        write(to: &writer, for: request)
        writer.close()
        return writer.bytes
    }

    private func write(to writer: inout XMLWriter, for request: HTTPRequest) {
        var details = details
        tailor?(request, &details)
        writer.open("device")
        writer.element("deviceType", text: type)
        writer.element("friendlyName", text: details.name)
        writer.element("manufacturer", text: details.manufacturer)
        writer.element("modelName", text: details.modelName)
        writer.element("modelNumber", text: details.modelNumber)
        writer.element("UDN", text: udn)
        writer.element("dlna:X_DLNADOC", text: details.dlnaClass)
        for extra in details.extras { writer.element(extra.name, text: extra.text) }
        writer.list("serviceList", of: services) { writer, service in
            let paths = paths(of: service)
            writer.open("service")
            writer.element("serviceType", text: service.declaration.type)
            writer.element("serviceId", text: service.declaration.id)
            writer.element("SCPDURL", text: paths.scpd)
            writer.element("controlURL", text: paths.control)
            writer.element("eventSubURL", text: paths.events)
            writer.close()
        }
        writer.list("deviceList", of: embedded) { writer, device in device.write(to: &writer, for: request) }
        writer.close()
    }
}

extension HostedService {
    /// The service description.
    var scpd: [UInt8] {
        var writer = XMLWriter(capacity: 8192)
        writer.open("scpd", ["xmlns": "urn:schemas-upnp-org:service-1-0"])
        writer.specVersion()
        writer.list("actionList", of: actions) { $0.write($1) }
        writer.list("serviceStateTable", of: variables) { $0.write($1) }
        writer.close()
        return writer.bytes
    }
}

extension XMLWriter {
    fileprivate mutating func specVersion() {
        open("specVersion")
        element("major", text: "1")
        element("minor", text: "0")
        close()
    }

    /// UPnP forbids empty lists.
    fileprivate mutating func list<Item>(_ name: String, of items: [Item], each: (inout XMLWriter, Item) -> Void) {
        guard !items.isEmpty else { return }
        open(name)
        for item in items { each(&self, item) }
        close()
    }

    fileprivate mutating func write(_ action: ActionSignature) {
        open("action")
        element("name", text: action.name)
        list("argumentList", of: action.inputs.map { ($0, "in") } + action.outputs.map { ($0, "out") }) {
            writer, item in
            writer.open("argument")
            writer.element("name", text: item.0.name)
            writer.element("direction", text: item.1)
            writer.element("relatedStateVariable", text: item.0.variable.name)
            writer.close()
        }
        close()
    }

    fileprivate mutating func write(_ variable: StateVariable) {
        open("stateVariable", ["sendEvents": variable.isEvented ? "yes" : "no"])
        element("name", text: variable.name)
        element("dataType", text: variable.type.rawValue)
        list("allowedValueList", of: variable.allowedValues) { $0.element("allowedValue", text: $1) }
        if let range = variable.range {
            open("allowedValueRange")
            element("minimum", text: String(range.lowerBound))
            element("maximum", text: String(range.upperBound))
            element("step", text: "1")
            close()
        }
        close()
    }
}
