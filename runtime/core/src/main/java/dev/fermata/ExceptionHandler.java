package dev.fermata;

/** Takes the failures that no code is there to catch. See {@link Loop#setExceptionHandler}. */
@FunctionalInterface
public interface ExceptionHandler {
    /** Called on the loop's thread. If it throws, both exceptions go to the default handler and the loop goes on. */
    void handle(Loop loop, ExceptionContext context);
}
