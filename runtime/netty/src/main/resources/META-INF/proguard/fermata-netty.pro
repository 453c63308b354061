# Netty is detected by these names.
-keepnames class io.netty.util.internal.ThreadExecutorMap,io.netty.channel.EventLoop
