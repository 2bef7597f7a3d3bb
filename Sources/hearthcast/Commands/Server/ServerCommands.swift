extension CommandGroup {
    static let server = CommandGroup(title: "Your library", commands: [])
}
