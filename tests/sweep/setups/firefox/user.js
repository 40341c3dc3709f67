// The GPU's renderer on OpenGL ES, although the driver is one of software.
user_pref("gfx.webrender.all", true);
user_pref("webgl.force-enabled", true);
user_pref("gfx.x11-egl.force-enabled", true);
user_pref("gfx.egl.prefer-gles.enabled", true);

// Nothing in front of the page.
user_pref("browser.aboutwelcome.enabled", false);
user_pref("browser.preonboarding.enabled", false);
user_pref("browser.shell.checkDefaultBrowser", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("termsofuse.bypassNotification", true);
