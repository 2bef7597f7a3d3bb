import HearthBase
import HubCore
import WebAPI

extension Command {
    static let inspect = Command(
        "inspect", summary: "Show any UPnP device's services, actions and variables",
        examples: ["inspect -d tv", "inspect -d http://192.168.1.1:5000/rootDesc.xml --json"]
    ) { invocation in
        let devices = try await invocation.call(API.inspect, OnDevice(invocation.device))
        try invocation.show(
            devices,
            or: devices.flatMap {
                ["\($0.name) (\($0.type))", "  \($0.udn) at \($0.location)"] + $0.services.flatMap(lines)
            })
    }

    static let callAction = Command(
        "call", "SERVICE ACTION [NAME=VALUE]...", summary: "Call any UPnP action; InstanceID may be left out",
        examples: [
            "call AVTransport GetPositionInfo -d tv", "call RenderingControl SetVolume Channel=Master DesiredVolume=20",
        ]
    ) { invocation in
        let arguments = try invocation.arguments.dropFirst(2).map { text in
            guard let (name, value) = text.split(once: "=") else {
                throw Failure(.invalid, "\"\(text)\" is not of the form NAME=VALUE.")
            }
            return ActionArgument(name: String(name), value: String(value))
        }
        let call = API.ActionCall(
            device: invocation.device, service: invocation.arguments[0], action: invocation.arguments[1],
            arguments: arguments)
        let results = try await invocation.call(API.callAction, call)
        try invocation.show(
            Dictionary(results.map { ($0.name, $0.value) }) { $1 }, or: results.map { "\($0.name)=\($0.value)" })
    }

    private static func lines(for service: InspectedService) -> [String] {
        func names(_ arguments: [InspectedService.Argument]) -> String {
            arguments.map(\.name).joined(separator: ", ")
        }
        let actions = service.description?.actions.map {
            "    \($0.name)(\(names($0.inputs)))" + ($0.outputs.isEmpty ? "" : " -> \(names($0.outputs))")
        }
        let variables = service.description?.variables.map { variable in
            let range = variable.maximum.map { "\(variable.minimum ?? 0) to \($0)" }
            let facts = [
                variable.type, range, variable.allowedValues.joined(separator: "|").nonEmpty,
                variable.isEvented ? "evented" : nil,
            ]
            return "    \(variable.name): \(facts.compactMap(\.self).joined(separator: ", "))"
        }
        return ["", "  \(service.name) (\(service.type))"] + (actions ?? []) + (variables ?? [])
            + (service.problem.map { ["    \($0)"] } ?? [])
    }
}
