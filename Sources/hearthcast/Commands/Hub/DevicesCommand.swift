import Glibc
import HearthBase
import HubCore
import WebAPI

extension Command {
    static let devices = [
        listDevices, addDevice, pairDevice, setDevicePassword, renameDevice, forgetDevice, chooseDefaultDevice,
    ]

    private static let listDevices = Command(
        "devices", summary: "List the devices on the network; add, pair, rename or forget one",
        options: [Option("scan", help: "Also try every address of the subnet, for networks that lose multicast")],
        examples: ["devices", "devices --scan --json"]
    ) { invocation in
        let scan = invocation.has("scan")
        if scan { Log.note("Trying every address of the subnet…") }
        let devices = try await withThrowingTaskGroup(of: Void.self) { group in
            if isatty(STDERR_FILENO) == 1 {
                group.addTask {
                    try await invocation.follow(API.followArrivals, Nothing()) { Log.note("Found \($0.name)") }
                }
            }
            defer { group.cancelAll() }
            return try await invocation.call(API.findDevices, API.Search(scan: scan))
        }
        if devices.isEmpty {
            Log.note(
                "No device answered. Try `hearthcast devices \(scan ? "add ADDRESS" : "--scan")`; `hearthcast doctor` looks for the cause."
            )
        }
        try invocation.show(devices, or: lines(for: devices))
    }

    private static let addDevice = Command(
        "devices add", "ADDRESS_OR_URL", summary: "Add a device that is not found by itself",
        examples: ["devices add 192.168.1.20", "devices add http://192.168.1.30:8200/rootDesc.xml"]
    ) { invocation in
        let devices = try await invocation.call(API.addDevice, API.NewDevice(address: invocation.arguments[0]))
        try invocation.show(devices, or: lines(for: devices))
    }

    private static let pairDevice = Command(
        "devices pair", "TOKEN", summary: "Pair with the Sendspin player that shows this token",
        examples: ["devices pair SP:0AEAQCAIB"]
    ) { invocation in
        let device = try await invocation.call(API.pairDevice, API.DeviceToken(token: invocation.arguments[0]))
        try invocation.show(device, or: ["The hub is paired with \(device.name)."])
    }

    private static let setDevicePassword = Command(
        "devices password", "NAME PASSWORD",
        summary: "Give the password that an AirPlay speaker asks for; an empty one removes it",
        examples: ["devices password patio secret"]
    ) { invocation in
        let given = API.DevicePassword(device: invocation.arguments[0], password: invocation.arguments[1])
        let device = try await invocation.call(API.setDevicePassword, given)
        let outcome = given.password.isEmpty ? "has no password for" : "has the password for"
        try invocation.show(device, or: ["The hub \(outcome) \(device.name)."])
    }

    private static let renameDevice = Command(
        "devices rename", "OLD NEW", summary: "Give a device your own name for it",
        examples: ["devices rename TCL 'Living room'"]
    ) { invocation in
        let renaming = API.Renaming(device: invocation.arguments[0], name: invocation.arguments[1])
        let device = try await invocation.call(API.renameDevice, renaming)
        try invocation.show(device, or: ["It is now called \(device.name)."])
    }

    private static let forgetDevice = Command(
        "devices forget", "NAME", summary: "Remove a device and what is saved of it",
        examples: ["devices forget 'Old TV'"]
    ) { invocation in
        let device = try await invocation.call(API.forgetDevice, OnDevice(invocation.arguments[0]))
        try invocation.show(device, or: ["\(device.name) is forgotten."])
    }

    private static let chooseDefaultDevice = Command(
        "devices default", "NAME", summary: "Choose the device that is meant when -d is left out",
        examples: ["devices default kitchen"]
    ) { invocation in
        let device = try await invocation.call(API.chooseDefaultDevice, OnDevice(invocation.arguments[0]))
        try invocation.show(device, or: ["\(device.name) is now the default."])
    }

    private static func lines(for devices: [DeviceSummary]) -> [String] {
        let rows = devices.map { device in
            let notes = [
                device.online ? "online" : "away", device.isDefault ? "default" : nil,
                device.simulated ? "simulated" : nil,
            ]
            return [
                device.name, device.address, device.roles.map(\.rawValue).joined(separator: ", "),
                notes.compactMap(\.self).joined(separator: ", "), device.model ?? "", device.id,
            ]
        }
        let problems = devices.compactMap { device in device.problem.map { "\(device.name): \($0)" } }
        return rows.isEmpty ? [] : table([["NAME", "ADDRESS", "ROLES", "STATE", "MODEL", "ID"]] + rows) + problems
    }
}
