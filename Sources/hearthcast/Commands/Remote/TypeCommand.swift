import WebAPI

extension Command {
    static let type = Command(
        "type", "TEXT...", summary: "Type text on a TV, in any script",
        options: [Option("replace", help: "Replace what the TV's open text field holds")],
        examples: ["type 'the great escape'", "type --replace 千と千尋"]
    ) { invocation in
        let typing = API.Typing(invocation.phrase, replace: invocation.has("replace"), on: invocation.device)
        try invocation.show(await invocation.call(API.typeText, typing), or: [])
    }
}
