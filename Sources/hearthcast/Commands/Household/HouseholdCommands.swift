import HearthBase
import HearthNet
import Hub
import HubHome
import WebAPI

extension CommandGroup {
    static let household = CommandGroup(
        title: "Favourites, films and timers",
        commands: Command.picks + Command.watching + [.sleep] + Command.alarms,
        serveOptions: [Option("radio-directory", "URL", help: "A mirror of the Radio Browser directory")],
        configure: { invocation, options in
            guard let mirror = invocation.value(of: "radio-directory") else { return }
            guard WebAddress(mirror) != nil else {
                throw Failure(.invalid, "--radio-directory takes an address that begins with http:// or https://.")
            }
            options.household.radioDirectory = mirror
        })
}

extension Invocation {
    /// What some words name: a path or id in the library of `--from`, an address, or else a name. Nil for no words.
    func source(_ words: some Sequence<String>) -> API.Source? {
        guard let text = words.joined(separator: " ").nonEmpty else { return nil }
        var source = API.Source()
        if let library = value(of: "from") {
            source.library = library
            source.path = text
        } else if text.contains("://") {
            source.url = text
        } else {
            source.name = text
        }
        return source
    }
}
