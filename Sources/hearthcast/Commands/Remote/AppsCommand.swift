import HubCore
import WebAPI

extension Command {
    static let apps = Command(
        "apps", summary: "List a TV's apps and inputs, the most recently used first", examples: ["apps", "apps --json"]
    ) { invocation in
        let apps = try await invocation.call(API.listApps, OnDevice(invocation.device))
        try invocation.show(apps, or: table([["NAME", "ID"]] + apps.map { [$0.name, $0.id] }))
    }
}
