# The adapter reaches into Vert.x by name, to serve several of its versions.
-keep class io.vertx.core.** { *; }
-keepnames interface io.vertx.**
