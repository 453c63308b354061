package dev.fermata.processor.check;

/** What a framework understands in place of a coroutine or an async iterator. */
enum Remedy {
    REACTOR("Mono<%s>", "Flux<%s>"),
    MUTINY("Uni<%1$s> or CompletionStage<%1$s>", "Multi<%s>"),
    MUTINY_ONLY("Uni<%s>", "Multi<%s>"),
    UNI("Uni<%s>", "Uni<List<%s>>"),
    EITHER("Uni<%1$s> or CompletionStage<%1$s> (on Spring, Mono<%1$s>)", "Multi<%1$s> (on Spring, Flux<%1$s>)"),
    STAGE("CompletionStage<%s>", "CompletionStage<List<%s>>"),
    FUTURE("CompletableFuture<%s>", "CompletableFuture<List<%s>>"),
    /** The framework waits for no type at all, so a Mono or a Uni would be lost as well. */
    PLAIN("%s", "List<%s>"),
    VOID("void", "void");

    private final String single;
    private final String stream;

    Remedy(String single, String stream) {
        this.single = single;
        this.stream = stream;
    }

    String advice(boolean isStream, String value) {
        String type = (isStream ? stream : single).formatted(value);
        return this == PLAIN || this == VOID
                ? "Return " + (type.equals("Void") ? "void" : type)
                        + " from a plain method, and give the async code to run(...)."
                : "Return " + type + " instead.";
    }
}
