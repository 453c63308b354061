# Members that handles find by name.
-keepclassmembers class dev.fermata.internal.machine.StateMachine { java.lang.Object run(); }
-keepclassmembers class dev.fermata.internal.driver.ThreadDriver { void runUntilEnded(...); }
-keepclassmembers class dev.fermata.internal.bridge.Callback { java.lang.Object result; }
-keepclassmembers class dev.fermata.internal.loop.RemoteTask { int state; }

# ProGuard can't resolve a call of a handle, and so doesn't rename the types in its signature.
-dontwarn java.lang.invoke.MethodHandle,java.lang.invoke.VarHandle
-keepnames class dev.fermata.internal.machine.StateMachine,dev.fermata.internal.driver.ThreadDriver,dev.fermata.internal.engine.Completion
-keepnames class dev.fermata.internal.bridge.Callback,dev.fermata.internal.bridge.Callback$Mark,dev.fermata.internal.loop.RemoteTask

# The runtime tells its own calls on the stack by their packages, and looks for these among them.
-keeppackagenames dev.fermata.internal.**,dev.fermata.adapter,dev.fermata.sync,dev.fermata.net
-keep,allowshrinking,allowobfuscation class dev.fermata.internal.engine.Fiber { <methods>; }
-keepclassmembernames class dev.fermata.internal.machine.StateMachine { void waitFor(...); }

# Services, whose lists are named after them.
-keep interface dev.fermata.ContextCarrier
-keep interface dev.fermata.adapter.HostFinder
-keep class * implements dev.fermata.ContextCarrier { public <init>(); }
-keep class * implements dev.fermata.adapter.HostFinder { public <init>(); }

# JFR reads its events' fields and annotations.
-keepattributes RuntimeVisibleAnnotations
-keep class dev.fermata.internal.monitor.*Event { <fields>; }

# Annotations that only compilers and debuggers need.
-dontwarn org.jetbrains.annotations.**,org.jspecify.annotations.**
